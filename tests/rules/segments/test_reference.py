import ast
import inspect

from rules.engine.display import Paragraph, RuleTable
from rules.segments import reference, words

SECTIONS = {section.key: section for section in reference.sections()}


def tables(key):
    found = (part for part in SECTIONS[key].parts if isinstance(part, RuleTable))
    return [[list(map(str, row)) for row in table.rows] for table in found]


def test_every_rule_that_the_working_cites_has_a_section():
    calls = (node for node in ast.walk(ast.parse(inspect.getsource(words))) if isinstance(node, ast.Call))
    cited = {call.args[1].value for call in calls if getattr(call.func, "id", "") == "Working"}
    assert "hitting" in cited
    assert cited <= set(SECTIONS)


def test_every_part_reads_and_says_where_it_comes_from():
    parts = [part for section in SECTIONS.values() for part in section.parts]
    assert {part.origin for part in parts} == {"original", "ruling", "house"}
    for part in parts:
        if isinstance(part, Paragraph):
            assert str(part.text).endswith(".")
        else:
            assert {len(row) for row in part.rows} == {len(part.heads)}


def test_the_tables_show_the_engines_figures():
    assert ["very good", "5", "9", "6", "8"] in tables("sheet")[0]
    assert ["Shot", "3, 4, 5…"] in tables("actions")[0]
    assert [row[1] for row in tables("hitting")[0][:5]] == ["+2", "+1", "0", "−1", "−2"]
    assert ["average, good", "0", "−1", "stopped", "stopped"] in tables("wounds")[-1]
