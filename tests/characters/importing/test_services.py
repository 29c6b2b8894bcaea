import pytest

from characters.importing import CONTENT_TYPES, services
from characters.models import Character, Mount
from characters.services.campaigns import create_campaign
from core.errors import Refusal, Stale
from tests.cast import add_character
from tests.characters.importing.samples import ROSTER


@pytest.fixture
def ruleset():
    return "fallathan"


def imported(campaign, source, **options):
    return services.import_sheets(campaign, services.read_for(campaign, source).entries, **options)


def roster(campaign):
    return {one.name: (one.npc, one.read_sheet().dump()) for one in campaign.characters.all()}


def test_sheets_are_stored_as_the_editor_stores_them(campaign):
    assert imported(campaign, ROSTER, npc=True) == (2, 0, 0)
    typed = add_character(campaign, "Typed", strength=1050, luck=400, hp=1800, mount={"type": "light"})
    rider = Character.objects.get(name="Łucja Źrebię")
    assert (rider.sheet, rider.mount.sheet) == (typed.sheet, typed.mount.sheet)
    assert (rider.npc, rider.version, rider.mount.version) == (True, 1, 1)


def test_an_update_changes_only_what_is_given(campaign):
    before = add_character(campaign, "Ada", npc=True, luck=7, hp=900, mount={"name": "Ash"})
    assert imported(campaign, "name,hp,luck,mount\nAda,1200,,heavy", update=True) == (0, 1, 0)
    ada = Character.objects.get()
    sheet = ada.read_sheet()
    assert (sheet.hp, sheet.luck, sheet.mount.name, sheet.mount.type) == (1200, 7, "Ash", "heavy")
    assert (ada.key, ada.npc, ada.version, ada.mount_id) == (before.key, True, 2, before.mount_id)


def test_those_already_there_are_left_alone_unless_asked(campaign, ada):
    assert imported(campaign, "name,hp\nAda,5\nBor,6") == (1, 0, 1)
    assert Character.objects.get(name="Ada").sheet == ada.sheet


def test_a_mount_taken_off_a_sheet_stays_in_the_campaign(campaign):
    add_character(campaign, "Ada", mount={"name": "Ash"})
    imported(campaign, "name,mount\nAda,no", update=True)
    assert (Character.objects.get().mount, str(Mount.objects.get())) == (None, "Ash")


def test_a_character_who_becomes_an_npc_loses_their_player(campaign, player):
    imported(campaign, "name,npc\nAda,yes", update=True)
    assert Character.objects.get().player is None


def test_one_sheet_against_the_house_rules_stops_them_all(campaign):
    with pytest.raises(Refusal, match=r"Row 3, column C \(shield\): A shield needs a free hand"):
        imported(campaign, "name,weapon,shield\nAda,small,yes\nBor,two_handed,yes")
    assert not Character.objects.exists()


def test_an_import_is_refused_if_its_characters_changed_since_the_preview(campaign):
    seen = services.preview(campaign, services.read_for(campaign, ROSTER).entries).fingerprint
    add_character(campaign, "Győző")
    with pytest.raises(Stale):
        imported(campaign, ROSTER, update=True, seen=seen)
    assert Character.objects.get().read_sheet().hp == 2000


def test_a_large_roster_takes_few_statements(campaign, django_assert_max_num_queries):
    rows = "".join(f"N{number},light\n" for number in range(300))
    with django_assert_max_num_queries(15):
        assert imported(campaign, f"name,mount\n{rows}").added == 300


@pytest.mark.parametrize("format", CONTENT_TYPES)
def test_an_exported_roster_fills_another_campaign(campaign, user, format):
    imported(campaign, ROSTER)
    add_character(campaign, "=Wolf", npc=True, monster=True, carried=["pistol"])
    other = create_campaign(user, name="Other", ruleset="fallathan")
    imported(other, services.export_roster(campaign, format))
    assert roster(other) == roster(campaign)


def test_where_nobody_can_be_asked_a_similar_name_is_another_character(campaign):
    add_character(campaign, "Szűcs Előd")
    reading = services.read_for(campaign, "Név: szűcs előd")
    assert services.import_sheets(campaign, reading.entries, update=True).added == 1
    assert 'a new character, not as "Szűcs Előd"' in str(reading.warnings[0])
