"""The live part of each page. A stream and the reply to a click send the same HTML."""

from collections.abc import Iterator
from threading import Lock
from typing import Any, NamedTuple, cast
from weakref import WeakValueDictionary

from django.core.cache import caches
from django.template.loader import render_to_string
from django.urls import reverse

from characters.access import Viewer
from characters.models import Role
from combat.access import fight_url
from combat.models import Fight
from combat.services import rounds, ruling
from combat.state.open_round import Asked, OpenRound, audience_of
from combat.state.payloads import DRAFT, blow_subject, declaration_subject
from core.messages import current_language
from rules.engine.audience import GM, Card, Line, Scene
from web.revisions import revision_of

_drawing: WeakValueDictionary[str, Lock] = WeakValueDictionary()


class Question(NamedTuple):
    asked: Asked
    handle: str
    seen: str


class DraftLine(NamedTuple):
    line: Line
    rule_url: str  # empty where there is nothing to rule on
    seen: str
    questions: list[Question]


class Side(NamedTuple):
    name: str
    cards: list[Card]
    commanded: list[Card]  # those whom the side's one-click orders go to
    targets: list[Card]
    all_commanded: bool


def live(viewer: Viewer | None, fight: Fight) -> str:
    """The HTML of a page's live part; with no viewer, the public's. It has no CSRF token, so it is shared."""
    if not (viewer and viewer.is_gm):
        return _draw(viewer, fight)
    # A click's reply and the GM's stream ask at the same moment, and share one drawing.
    key = f"tracker:{fight.address}:{fight.version}:{current_language()}"
    with _drawing.setdefault(key, Lock()):
        return cast(str, caches["trackers"].get_or_set(key, lambda: _draw(viewer, fight)))


def _draw(viewer: Viewer | None, fight: Fight) -> str:
    open_round = OpenRound(fight)
    context = {
        "fight": fight,
        "open_round": open_round,
        "rules_url": reverse("record_rules", args=[fight.address]),
    }
    # Django is slow to give up on a name that a template's context lacks.
    context |= {"row": None, "own_ids": (), "commands": False}
    if viewer and viewer.is_gm:
        return render_to_string("combat/tracker_live.html", context | _for_gm(open_round))
    audience = audience_of(viewer, fight)
    scene = open_round.scene(audience)
    context |= {"scene": scene, "last": open_round.last_scene(audience)}
    if viewer and viewer.role == Role.PLAYER:
        context |= {
            "own": [_own(viewer, open_round, scene, card) for card in scene.cards if card.own],
            "own_ids": {card.id for card in scene.cards if card.own},
            "admitted": any(card.own and card.id in open_round.agenda.admitted for card in scene.cards),
            "questions": _questions(open_round, open_round.questions(audience)),
            "answer_url": fight_url(viewer, fight, "answer"),
        }
    return render_to_string("combat/public_live.html", context)


def _own(viewer: Viewer, open_round: OpenRound, scene: Scene, card: Card) -> dict[str, Any]:
    fight, is_open = open_round.fight, open_round.open_to(card.id) and card.standing.acts
    has_block = fight.running and (card.declared or open_round.was_set_off_by(card.id))
    targets = sorted((each.name, each.side, each.standing.fighting) for each in scene.cards)
    sheet = open_round.state.combatants[card.id].sheet.dump()
    return {
        "card": card,
        "shown": is_open or has_block,
        "editor_url": fight_url(viewer, fight, "declare", card.id),
        # The editor loads again when the first of these changes, and its odds when the second does.
        "revision": revision_of([open_round.revision(declaration_subject(card.id)), is_open, targets, sheet]),
        "figures": revision_of([fight.show_odds, len(scene.lines), *map(_figures, scene.cards)]),
    }


def _figures(card: Card) -> list[object]:
    meters = [meter.value for meter in card.standing.meters]
    return [*meters, *map(str, (*card.standing.details, *card.effects, *card.plan))]


def _for_gm(open_round: OpenRound) -> dict[str, Any]:
    scene, fight = open_round.scene(GM), open_round.fight
    drafting = open_round.locked and fight.running
    questions = _questions(open_round, open_round.questions(GM))
    told = rounds.narration_revision(open_round.round.narration)
    shown = open_round.number if drafting or fight.finished else open_round.number - 1
    revisions = (
        (open_round.last.pk, open_round.revision(DRAFT), told)
        if drafting
        else (open_round.last.pk, fight.status)
    )
    # A post also shows narration and the next deadline, which can change after it is published.
    stamp = rounds.narration_revision(
        f"{revisions}{open_round.previous.narration}{open_round.round.deadline}{fight.closing}"
    )
    return {
        "scene": scene,
        "sides": list(_sides(scene.sides)),
        "drafting": drafting,
        "draft": list(_draft(open_round, questions)) if drafting else [],
        "last": None if drafting else open_round.last_scene(GM),
        "unanswered": [each for each in questions if not each.asked.question.answered],
        "waiting": [card.name for card in scene.awaited],
        "order": [scene.names[each.who] for each in scene.declarations],
        "decided": sum(any(card.standing.fighting for card in cards) for cards in scene.sides.values()) < 2,
        "seen": open_round.revision(DRAFT),
        "narration_seen": told,
        "post": {"number": shown, "stamp": stamp},
        "answer_url": reverse("answer", args=[fight.pk]),
    }


def _sides(sides: dict[str, list[Card]]) -> Iterator[Side]:
    for name, cards in sides.items():
        # An order would reveal a hidden NPC, and must not replace what a player declared.
        able = [card for card in cards if card.standing.fighting and not card.hidden]
        npcs = [card for card in able if card.npc]
        commanded = [card for card in npcs or able if not card.declared] or npcs
        others = (card for side, theirs in sides.items() if side != name for card in theirs)
        targets = [card for card in others if card.standing.fighting and not card.hidden]
        yield Side(name, cards, commanded, targets, len(commanded) == len(able))


def _questions(open_round: OpenRound, asked: list[Asked]) -> list[Question]:
    return [
        Question(each, ruling.handle(open_round, each), open_round.revision(each.subject)) for each in asked
    ]


def _draft(open_round: OpenRound, questions: list[Question]) -> Iterator[DraftLine]:
    for line in open_round.draft_scene(GM).lines:
        event, url, seen = line.event, "", ""
        if event.action and not event.aside:
            url = reverse("rule", args=[open_round.fight.pk, event.who, event.action, event.blow])
            seen = open_round.revision(blow_subject("ruling", event.who, event.action, event.blow))
        yield DraftLine(line, url, seen, [each for each in questions if each.asked.line.index == line.index])
