"""Two players' bots fight a duel, with no GM."""

import pytest

from characters.services.campaigns import update_campaign
from tests.api.client import Caller, named, strike
from tests.combat.services.party import Party

pytestmark = pytest.mark.django_db


def test_from_the_challenge_to_the_kept_wound():
    party = Party(start=False)
    update_campaign(party.campaign, allows_challenges=True)
    ada, bor = (Caller(party.players[name].link) for name in ("Ada", "Bor"))
    home = f"campaigns/{party.campaign.pk}/"
    sides = [[ada.get(f"{home}{kind}/")["results"][0]["id"]] for kind in ("characters", "rivals")]
    sent = ada.post(f"{home}challenges/", {"sides": sides, "options": {"hits": "honour", "wounds": "honour"}})
    accepted = bor.post(f"challenges/{sent['id']}/accept/")
    at = f"fights/{accepted['fight']}/"

    sunlit = strike("Ada", "Bor", modifiers=[{"name": "sunlight", "value": 5}])
    mine = f"{at}combatants/{named('Bor', ada.post(f'{at}posts/', sunlit))['key']}/"
    assert "already posted" in ada.post(f"{at}posts/", strike("Ada", "Bor"), 409)["message"]
    (blow,) = bor.get(f"{mine}sitting/")["blows"]
    assert (list(blow["modifiers"]), blow["ways"][0]["cost"]) == (["sunlight"], 1)

    about = {"who": "Bor", "blow": 1}
    bor.post(f"{at}disputes/", about | {"modifiers": ["sunlight"], "reason": "Jest noc"})
    answers = {"who": "Bor", "answers": [{"how": "parry", "hit": "clean", "wound": 2}]}
    assert "in dispute" in bor.post(f"{at}answers/", answers, 409)["message"]
    bor.post(f"{at}disputes/accept/", about, 403)
    ada.post(f"{at}disputes/accept/", about)

    seen = bor.get(f"{mine}sitting/")["revision"]
    for _twice in range(2):
        bor.post(f"{at}answers/?seen={seen}", answers)
    assert [line["harm"] for line in bor.get(f"{mine}sitting/")["results"]] == [2]
    two_blows = {"who": "Bor", "actions": strike("Bor", "Ada")["actions"] * 2}
    assert bor.post(f"{at}posts/", two_blows, 422)["problems"][0]["where"] == "actions[1]"
    bor.post(f"{at}posts/", {"who": "Bor"})
    assert "Jest noc" in bor.get(f"{mine}post/?format=text")["parts"][0]

    bor.post(f"{at}yield/", {"who": "Bor"})
    assert ada.post(f"{at}agree/", {"to": "end"})["status"] == "finished"
    assert ada.get(f"{at}keep/")["results"] == []
    bor.post(f"{at}keep/", {"keep": [each["key"] for each in bor.get(f"{at}keep/")["results"]]})
    assert [wound.severity for wound in party.sheet("Bor").wounds] == [2]
