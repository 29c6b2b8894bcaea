import pytest
from django.core.exceptions import PermissionDenied

from combat.forums import round_post, write
from combat.record import recaps
from combat.services import rounds, ruling
from combat.state.open_round import audience_of
from core.errors import Refusal, Stale
from rules.engine.audience import GM, PUBLIC
from tests.combat.services.party import CLEAN, Party, melee

pytestmark = pytest.mark.django_db
FOG = [{"name": "fog", "value": -1}]


@pytest.fixture
def drafted(party):
    party.declare("Ada", melee())
    party.resolve()
    return party


def post(party, number):
    (report,) = recaps.recaps(party.stored(), number, number)
    return write(round_post(report, working=True), "text", "en")[0]


def test_a_forgotten_modifier_changes_the_sum_and_not_the_dice(drafted):
    (before,) = drafted.drafted()
    drafted.step("ruling", "Ada", action=1, modifiers=FOG)
    (after,) = drafted.drafted()
    assert after.rolls[:2] == before.rolls[:2]
    assert after.figures["attack"] == before.figures["attack"] - 1


def test_resolving_again_after_an_undo_rolls_the_same_dice(drafted):
    faces = drafted.faces()
    drafted.undo()
    assert not drafted.open_round.locked
    drafted.resolve()
    assert drafted.faces() == faces != {}


def test_a_ruling_survives_a_late_edit_that_moves_its_action(drafted):
    drafted.step("ruling", "Ada", action=1, harm=2, reason="A deep cut")
    rounds.admit(drafted.gm, drafted.fight, drafted.id("Ada"))
    drafted.declare("Ada", {"do": "think"}, melee())
    assert drafted.drafted()[0].facts["harm"] == 2


def test_a_ruling_does_not_pass_to_a_different_action(drafted):
    drafted.step("ruling", "Ada", action=1, harm=2, reason="A deep cut")
    drafted.declare("Ada", melee("Bor"), by=drafted.gm)
    assert "ruled" not in drafted.drafted()[0].facts


def test_adjusting_one_field_keeps_the_rest_of_the_ruling(drafted):
    drafted.step("ruling", "Ada", action=1, modifiers=FOG)
    ada = drafted.id("Ada")
    ruling.adjust(drafted.gm, drafted.fight, {"who": ada, "action": 1, "blow": 1}, {"place": "arm"}, None)
    kept = drafted.open_round.rulings.on(ada, 1)
    assert (kept.place, kept.modifiers[0].name) == ("arm", "fog")


def test_an_override_needs_a_reason_which_the_post_shows(drafted):
    with pytest.raises(Refusal, match="Give a reason"):
        drafted.step("ruling", "Ada", action=1, result="miss")
    drafted.step("ruling", "Ada", action=1, result="miss", reason="He ducks")
    drafted.publish()
    assert "overridden by the GM – He ducks" in post(drafted, 1)


def test_a_ruling_needs_a_draft_and_an_action_in_it(party):
    party.declare("Ada", melee())
    with pytest.raises(Stale, match="Resolve"):
        party.step("ruling", "Ada", action=1, modifiers=FOG)
    party.resolve()
    with pytest.raises(Stale, match="no longer in the draft"):
        party.step("ruling", "Ada", action=2, modifiers=FOG)


def test_players_take_no_steps(party):
    with pytest.raises(PermissionDenied):
        party.step("leave", "Bandit", by=party.players["Ada"])


def test_a_refused_step_leaves_no_trace(party):
    version = party.fight.version
    with pytest.raises(Refusal, match="fatigue"):
        party.correct("Ada", fatigue=-1)
    assert (party.count("steps"), party.fight.version, party.stored().version) == (0, version, version)


def test_an_impossible_entered_face_is_refused_with_its_range():
    party = Party("fallathan")
    party.declare("Ada", {"do": "attack", "target": "Bandit"})
    party.resolve()
    with pytest.raises(Refusal, match="99999 is impossible"):
        party.step("ruling", "Ada", action=1, dice={"hit": [100], "damage": [99_999]})


def test_a_defender_answers_only_their_own_questions_one_at_a_time():
    party = Party(hits="honour")
    party.add("Wolf")
    party.declare("Bandit", melee("Ada"))
    party.declare("Wolf", melee("Ada"))
    ada, bor = party.players.values()
    assert party.open_round.questions(audience_of(ada, party.fight)) == []
    party.resolve()
    assert party.open_round.questions(audience_of(bor, party.fight)) == []
    (first,) = party.open_round.questions(audience_of(ada, party.fight))
    handle, other = (
        ruling.handle(party.open_round, first),
        next(x for x in first.choice.options if x != first.choice.value),
    )
    with pytest.raises(Stale):
        ruling.answer(bor, party.fight, handle, other)
    with pytest.raises(Refusal, match="Choose one of"):
        ruling.answer(ada, party.fight, handle, "perhaps")
    ruling.answer(ada, party.fight, handle, other)
    (second,) = party.open_round.questions(audience_of(ada, party.fight))
    assert second.subject != first.subject
    assert party.open_round.questions(GM)[0].question.value == other


def test_two_tabs_that_harm_different_people_both_stand(party):
    party.correct("Ada", seen="1.0", fatigue=1)
    party.correct("Bor", seen="1.0", fatigue=2)
    with pytest.raises(Stale):
        party.correct("Ada", seen="1.0", fatigue=3)
    assert [party.condition(name).fatigue for name in ("Ada", "Bor")] == [1, 2]


def test_removing_someone_drops_what_is_aimed_at_them_and_old_rounds_still_name_them(party):
    party.declare("Bandit", melee("Ada", dice={"attack": [1, 1], "defence": [6, 6]}))
    party.publish()
    party.declare("Ada", melee())
    party.declare("Bandit", melee("Ada"))
    party.declare("Bor", melee("Ada"))
    party.step("leave", "Bandit", reason="Called away")
    assert [event.who for event in party.drafted()] == ["Bor"]
    (dropped,) = party.drafted("dropped")
    assert (dropped.who, bool(dropped.facts["why"])) == ("Ada", True)
    party.publish()
    assert "Bandit" not in party.names()
    assert "Bandit" in post(party, 1)


def test_a_newcomer_or_a_new_initiative_ticks_no_effect_and_changes_no_dice():
    party = Party(order="initiative")
    party.step("effect", "Ada", name="dazzled", rounds=1)
    party.declare("Ada", melee())
    party.declare("Bor", {"do": "think"})
    faces, effects = party.faces(), party.open_round.state.effects
    party.add("Wolf")
    party.correct("Bor", initiative=99)
    assert faces.items() < party.faces().items()
    assert party.open_round.state.effects == effects


@pytest.mark.parametrize(("ruleset", "options"), [("segments", {"order": "initiative"}), ("fallathan", {})])
def test_an_npc_who_joins_in_round_two_rolls_their_own_initiative(ruleset, options):
    party = Party(ruleset, **options)
    party.publish()
    before = party.open_round.state.conditions
    party.add("Wolf")
    assert party.open_round.state.conditions == {**before, party.id("Wolf"): party.condition("Wolf")}
    assert [(event.who, event.figures["total"]) for event in party.drafted("initiative")] == [
        ("Wolf", party.condition("Wolf").initiative)
    ]


def test_three_who_tie_stand_in_one_order_for_everyone_and_in_every_round():
    party = Party("fallathan", players=(), npcs=(), start=False)
    for name in ("Zed", "Bandit", "Al"):
        party.add(name, start={"initiative": 500})
    party.start()
    opening = party.names()
    party.publish()
    assert opening == party.names() == party.names(PUBLIC) == ["Zed", "Bandit", "Al"]


@pytest.mark.parametrize("ruleset", ["segments", "fallathan"])
def test_a_one_round_effect_ends_when_the_page_said_for_players_and_npcs_alike(ruleset):
    party = Party(ruleset)
    for name in ("Ada", "Bandit"):
        party.step("effect", name, name="dazzled", rounds=1)
    said = [str(effect) for card in party.open_round.scene(GM).cards for effect in card.effects]
    assert said == ["dazzled, to the end of round 1"] * 2
    party.publish()
    assert party.open_round.state.effects == {}


def test_a_hidden_attacker_comes_into_view_and_their_earlier_rounds_stay_secret(party):
    party.add("Archer", hidden=True)
    party.declare("Archer", {"do": "think"})
    party.publish()
    party.declare("Archer", melee("Ada", dice=CLEAN))
    party.publish()
    assert "Archer" in party.names(PUBLIC)
    assert "Archer" in post(party, 2)
    assert not any("Archer" in post(party, number) for number in (0, 1))


def test_revealing_takes_one_step(party):
    party.add("Archer", hidden=True)
    assert "Archer" not in party.names(PUBLIC)
    party.step("reveal", "Archer")
    assert "Archer" in party.names(PUBLIC)
