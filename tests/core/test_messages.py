from core.messages import Name, current_language, joined, ngettext_lazy, signed, speaking, verbatim
from core.messages import gettext_lazy as _


def test_users_text_is_never_a_template():
    assert str(joined([_("{who} waves", who="{who.__class__}"), "{0}"])) == "{who.__class__} waves, {0}"


def test_nested_parameters_keep_their_kind():
    parts = list(verbatim("{line}!", line=_("{who} waves", who=Name("Ada"))).parts())
    assert (parts, type(parts[0])) == (["Ada", " waves", "!"], Name)


def test_a_count_picks_its_form():
    owls = [str(ngettext_lazy("{count} owl", "{count} owls", n)) for n in (0, 1, -1)]
    assert owls == ["0 owls", "1 owl", "-1 owl"]


def test_a_language_holds_only_within_its_block():
    with speaking("hu"):
        with speaking("pl"):
            assert current_language() == "pl"
        assert current_language() == "hu"


def test_signs_are_typographic():
    assert (signed(2), signed(-2)) == ("+2", "−2")
