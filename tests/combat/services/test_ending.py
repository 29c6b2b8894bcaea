from copy import copy

import pytest

from characters.services.sheets import save_character
from combat.services import ending, fights
from combat.state.payloads import DRAFT
from core.errors import Stale
from tests.combat.services.party import Party

pytestmark = pytest.mark.django_db


def wounds(party, name="Ada"):
    return [wound.severity for wound in party.sheet(name).wounds]


def end(party):
    ending.end(party.gm, party.fight, [each.key for each in ending.keepable(party.open_round)])


def second_fight(party):
    other = copy(party)
    other.fight = fights.create(party.gm, "The mill", party.fight.setup)
    other.start()
    return other


def test_only_the_chosen_wounds_stay_and_the_next_fight_starts_with_them(party):
    party.correct("Ada", wounds=[1, 2])
    party.correct("Bandit", wounds=[3])
    _scratch, cut = ending.keepable(party.open_round)
    ending.end(party.gm, party.fight, [cut.key], "They part.")
    assert (party.stored().finished, party.stored().closing, wounds(party)) == (True, "They part.", [2])
    following = second_fight(party)
    assert [wound.severity for wound in following.condition("Ada").wounds] == [2]
    assert ending.keepable(following.open_round) == []


def test_a_character_in_two_fights_keeps_the_wounds_of_both(party):
    other = second_fight(party)
    party.correct("Ada", wounds=[1])
    other.correct("Ada", wounds=[2])
    end(party)
    end(other)
    assert wounds(party) == [1, 2]


def test_lost_hit_points_of_two_fights_add_up():
    party = Party("fallathan")
    other = second_fight(party)
    party.correct("Ada", hp=1900)
    other.correct("Ada", hp=1750)
    end(party)
    end(other)
    assert party.sheet("Ada").hp_lost == 350


def test_ending_twice_keeps_a_wound_once(party):
    party.correct("Ada", wounds=[1])
    end(party)
    end(party)
    assert wounds(party) == [1]


def test_a_list_of_losses_that_is_out_of_date_is_refused(party):
    party.correct("Ada", wounds=[1])
    seen, keys = party.open_round.revision(DRAFT), [each.key for each in ending.keepable(party.open_round)]
    party.correct("Ada", wounds=[5])
    with pytest.raises(Stale):
        ending.end(party.gm, party.fight, keys, seen=seen)
    assert (party.stored().running, wounds(party)) == (True, [])


def test_undoing_the_end_takes_the_wounds_off_and_keeps_other_edits(party):
    party.correct("Ada", wounds=[1])
    end(party)
    ada = party.campaign.characters.get(name="Ada")
    save_character(ada, ada.read_sheet().model_copy(update={"shield": True}))
    party.undo()
    assert (party.stored().running, wounds(party), party.sheet("Ada").shield) == (True, [], True)


def test_numbered_copies_leave_their_librarys_sheet_alone(party):
    party.add(party.character("Wolf", npc=True), 2)
    party.correct("Wolf 1", wounds=[3])
    assert ending.keepable(party.open_round) == []
