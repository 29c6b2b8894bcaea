"""Sample campaigns. Each is played from its ruleset's `sample.json`, through the ordinary services."""

import json
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import translation

from accounts.models import User
from characters.access import Viewer
from characters.models import Character, Role
from characters.services.campaigns import create_campaign
from characters.services.links import create_link
from characters.services.sheets import save_character
from combat.models import Fight
from combat.services import declaring, fights, lineups, rounds
from combat.state.open_round import OpenRound
from core.messages import gettext_lazy as _
from rules.engine import script as scripts
from rules.engine.references import swapped
from rules.registry import RULESETS


@transaction.atomic
def make_sample(user: User, ruleset: str) -> Fight:
    """A campaign whose fight has one round published, and all players but the first declared for the next."""
    words = {each.text: str(each) for each in RULESETS[ruleset].sample_words}
    script = scripts.load(_translated(json.loads(RULESETS[ruleset].sample()), words), RULESETS)
    sample = _("sample")  # xgettext does not look inside an f-string
    name = f"{script.ruleset.sheet_shape.game}: {sample}"
    campaign = create_campaign(user, name=name, ruleset=ruleset, language=translation.get_language())
    gm = Viewer.as_gm(campaign, user)
    fight = fights.create(gm, script.title)
    lineups.set_options(gm, fight, script.options.dump())
    fights.configure(gm, fight, round_hours=48)
    for entrant in script.combatants:
        character = Character(campaign=campaign, name=entrant.name, npc=entrant.npc)
        save_character(character, entrant.sheet)
        if not entrant.npc:
            create_link(campaign, Role.PLAYER, entrant.name, [character])
        secrecy: dict[str, Any] = {"hidden": entrant.hidden, "veiled": entrant.veiled}
        lineups.add(gm, fight, [character], entrant.side, start=entrant.start.brief(), **secrecy)
    fights.start(gm, fight, script.narration[0])
    first, second = script.rounds
    ids = OpenRound(fight).state.ids()
    for declaration in first:
        declaring.declare(gm, fight, swapped(declaration, ids))
    rounds.resolve(gm, fight)
    rounds.publish(gm, fight, narration=script.narration[1])
    for declaration in second:
        declaring.declare(gm, fight, swapped(declaration, ids))
    return fight


def _translated(data: Any, words: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: _translated(value, words) for key, value in data.items()}
    if isinstance(data, list):
        return [_translated(item, words) for item in data]
    return words.get(data, data)
