import pytest

from core.spreadsheets import safe_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =1", "＝1"])
def test_text_that_could_start_a_formula_is_marked_as_text(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("value", ["Ada", "a=b", "", -3, 1.5, None])
def test_other_values_stay_as_they_are(value):
    assert safe_cell(value) == value
