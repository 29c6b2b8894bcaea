"""The GM's steps that change who someone is: rename, mask, unmask, side, hide and return."""

from contextlib import nullcontext

import pytest

from characters.access import Viewer
from combat.services import ending, lineups, undoing
from combat.state.history import describe
from combat.state.payloads import step_subject
from core.errors import Refusal, Stale
from rules.engine.audience import GM, PUBLIC
from tests.combat.services.party import Party, account, melee

pytestmark = pytest.mark.django_db

# Each step's fields, the step that must come before it, and what it changes about the Bandit.
STEPS = {
    "rename": ({"name": "Rolf"}, None, {"name": "Rolf"}),
    "mask": ({"mask": "Stranger"}, None, {"mask": "Stranger"}),
    "unmask": ({}, "mask", {"mask": ""}),
    "side": ({"side": "Guards"}, None, {"side": "Guards"}),
    "hide": ({}, None, {"hidden": True}),
    "leave": ({}, None, {"left": True}),
    "return": ({}, "leave", {"left": False}),
}


def seen(party, kind, who="Bandit"):
    return party.open_round.revision(step_subject(kind, party.id(who)))


def take(party, kind, seen=None, by=None):
    party.step(kind, "Bandit", seen, by, **STEPS[kind][0])


def taken(party, kind):
    return all(getattr(party.combatant("Bandit"), key) == value for key, value in STEPS[kind][2].items())


def deputy(party):
    return Viewer.as_gm(party.campaign, account("deputy"))


@pytest.fixture(params=STEPS)
def kind(request, party):
    """A step that has something to change, in a fight with nothing yet to undo in its round."""
    if earlier := STEPS[request.param][1]:
        take(party, earlier)
    party.publish()
    assert not taken(party, request.param)
    return request.param


@pytest.mark.parametrize("revision", ["2.0", None])
def test_a_step_sent_twice_is_one_entry_that_one_undo_takes_back(party, kind, revision):
    before = party.open_round.state
    for _click in range(2):
        take(party, kind, revision)
    assert (taken(party, kind), len(party.open_round.entries)) == (True, 1)
    party.undo()
    assert party.open_round.state == before
    take(party, kind, seen(party, kind))
    assert taken(party, kind)


def test_a_step_outlasts_publishing_and_goes_when_its_round_is_undone(party, kind):
    before = party.open_round.state
    take(party, kind)
    first = party.publish()
    assert taken(party, kind)
    party.undo()
    again = party.publish()
    assert (again.events, again.state, again.marks) == (first.events, first.state, [])
    party.undo("steps", 2)
    assert party.open_round.state == before


def test_two_gms_who_take_the_same_step_take_it_once(party, kind):
    take(party, kind, "2.0")
    with pytest.raises(Stale) if kind in ("rename", "mask", "side") else nullcontext():
        take(party, kind, "2.0", deputy(party))
    assert (taken(party, kind), len(party.open_round.entries)) == (True, 1)


def test_a_step_meant_for_the_last_round_does_not_land_in_this_one(party, kind):
    with pytest.raises(Stale, match="moved to round 2"):
        take(party, kind, "1.0")


@pytest.mark.parametrize(("kind", "field"), [("rename", "name"), ("mask", "mask"), ("side", "side")])
def test_a_gm_does_not_overwrite_what_another_set_meanwhile(party, kind, field):
    take(party, kind, "1.0")
    with pytest.raises(Stale):
        party.step(kind, "Bandit", "1.0", deputy(party), **{field: "Other"})
    assert taken(party, kind)


def test_a_step_that_changed_nothing_can_be_sent_again_once_it_would(party):
    take(party, "unmask", seen(party, "unmask"))
    assert party.count("steps") == 0
    take(party, "mask")
    take(party, "unmask", seen(party, "unmask"))
    assert party.combatant("Bandit").mask == ""


def test_a_bare_round_number_marks_no_repeat(party):
    for _wolf in range(2):
        party.add("Wolf", seen="1")
    assert party.names()[-2:] == ["Wolf", "Wolf 2"]


@pytest.mark.parametrize(
    ("kind", "who", "fields", "why"),
    [
        ("rename", "Bandit", {"name": "Ada"}, "is taken"),
        ("rename", "Bandit", {"name": "Stranger"}, "is taken"),
        ("mask", "Bandit", {"mask": "Duke"}, "is taken"),
        ("rename", "Duke", {"name": "Stranger"}, "must differ"),
        ("mask", "Ada", {"mask": "Nobody"}, "Only an NPC"),
    ],
)
def test_a_name_or_mask_means_one_person(party, kind, who, fields, why):
    party.add("Duke", mask="Stranger")
    with pytest.raises(Refusal, match=why):
        party.step(kind, who, **fields)


def test_a_rename_keeps_declarations_rulings_and_dice(party):
    party.declare("Ada", melee())
    party.resolve()
    party.step("ruling", "Ada", action=1, harm=2, reason="A deep cut")
    faces = party.faces()
    take(party, "rename")
    party.step("rename", "Ada", name="Łucja")
    (blow,) = party.drafted()
    assert (blow.who, blow.target, blow.facts["harm"], party.faces()) == ("Łucja", "Rolf", 2, faces)


def test_a_label_is_not_given_again_after_a_rename(party):
    party.add("Wolf", 2)
    party.step("rename", "Wolf 2", name="Fang")
    party.publish()
    party.step("rename", "Fang", name="Grey")
    party.add("Wolf")
    party.add("Fang")
    assert party.names()[3:] == ["Wolf 1", "Grey", "Wolf 3", "Fang 2"]


def test_losses_are_kept_by_whose_sheet_it_is_and_not_by_todays_name(party):
    party.add(party.character("Ogre", npc=True), mask="Shadow")
    party.add(party.character("Bear", npc=True), 2)
    for old, new in (("Ada", "Adela"), ("Ogre", "Grum"), ("Bear 1", "Bear")):
        party.correct(old, wounds=[2])
        party.step("rename", old, name=new)
    party.publish()
    ending.end(party.gm, party.fight, [each.key for each in ending.keepable(party.open_round)])
    assert [len(party.sheet(name).wounds) for name in ("Ada", "Ogre", "Bear")] == [1, 1, 0]


def test_a_newcomer_does_not_inherit_blows_aimed_at_an_undone_namesake(party):
    party.add("Wolf")
    party.declare("Ada", melee("Wolf"))
    party.undo()
    party.add("Wolf")
    assert (party.drafted(), [event.who for event in party.drafted("dropped")]) == ([], ["Ada"])


def test_hiding_the_only_one_awaited_lets_a_round_publish_itself(party):
    party.configure(self_publishing=True)
    for name in ("Ada", "Bor"):
        party.declare(name)
    take(party, "hide")
    assert party.stored().round == 2
    assert [card.name for card in party.open_round.scene(GM).awaited] == ["Ada", "Bor"]


def add_ada(party, **details):
    revision = lineups.roster_revision(party.fight, party.open_round)
    party.add(party.campaign.characters.get(name="Ada"), seen=revision, **details)


def test_a_removed_character_who_is_added_comes_back_as_they_were_every_time(party):
    party.correct("Ada", wounds=[2])
    before = party.open_round.state
    for _time in range(2):
        party.step("leave", "Ada")
        add_ada(party, side="Guards")
        assert party.open_round.state == before


def test_one_undo_takes_back_a_return_on_another_side_and_out_of_sight(party):
    party.step("leave", "Ada")
    before = party.open_round.state
    add_ada(party, side="Bandits", hidden=True)
    ada = party.combatant("Ada")
    assert (ada.left, ada.side, party.names(PUBLIC)) == (False, "Bandits", ["Bor", "Bandit"])
    assert str(describe(party.fight, undoing.undoable(party.fight)[0])) == "Bring back: Ada"
    party.undo()
    assert party.open_round.state == before


@pytest.mark.parametrize("ruleset", ["segments", "fallathan"])
def test_someone_who_fled_returns_to_fight(ruleset):
    party = Party(ruleset)
    party.correct("Bandit", status="fled")
    party.publish()
    take(party, "return")
    assert party.condition("Bandit").status == "fighting"
