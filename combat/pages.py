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
from combat import plan as plans
from combat.access import fight_url
from combat.models import Fight
from combat.rules.audience import GM, Card, Line
from combat.services import declaring, rounds, ruling
from combat.table import DRAFT, Asked, Table, audience_of
from core.messages import current_language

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
    """Without a viewer: what the public sees. It holds no CSRF token, so readers can share it."""
    if not (viewer and viewer.is_gm):
        return _draw(viewer, fight)
    # A click's reply and the GM's stream ask at the same moment, and share one drawing.
    key = f"tracker:{fight.address}:{fight.version}:{current_language()}"
    with _drawing.setdefault(key, Lock()):
        return cast(str, caches["trackers"].get_or_set(key, lambda: _draw(viewer, fight)))


def _draw(viewer: Viewer | None, fight: Fight) -> str:
    table = Table(fight)
    context = {"fight": fight, "table": table, "rules_url": reverse("record_rules", args=[fight.address])}
    # Django is slow to give up on a name that a template's context lacks.
    context |= {"row": None, "own_names": (), "commands": False}
    if viewer and viewer.is_gm:
        return render_to_string("combat/tracker_live.html", context | _for_gm(table))
    audience = audience_of(viewer, fight)
    scene = table.scene(audience)
    context |= {"scene": scene, "last": table.last_scene(audience)}
    if viewer and viewer.role == Role.PLAYER:
        context |= {
            "own": [_own(viewer, table, card) for card in scene.cards if card.own],
            "own_names": {card.name for card in scene.cards if card.own},
            "admitted": any(card.own and card.name in table.plan.admitted for card in scene.cards),
            "questions": _questions(table, table.questions(audience)),
            "answer_url": fight_url(viewer, fight, "answer"),
        }
    return render_to_string("combat/public_live.html", context)


def _own(viewer: Viewer, table: Table, card: Card) -> dict[str, Any]:
    return {
        "card": card,
        "open": table.open_to(card.name) and card.standing.acts,
        "editor_url": fight_url(viewer, table.fight, "declare", card.id),
        "revision": table.revision(declaring.subject(card.name)),
    }


def _for_gm(table: Table) -> dict[str, Any]:
    scene, fight = table.scene(GM), table.fight
    drafting = table.locked and fight.running
    questions = _questions(table, table.questions(GM))
    told = rounds.narration_revision(table.round.narration)
    shown = table.number if drafting or fight.finished else table.number - 1
    revisions = (table.last.pk, table.revision(DRAFT), told) if drafting else (table.last.pk, fight.status)
    # A post also shows narration and the next deadline, which can change after it is published.
    stamp = rounds.narration_revision(
        f"{revisions}{table.previous.narration}{table.round.deadline}{fight.closing}"
    )
    return {
        "scene": scene,
        "sides": list(_sides(scene.sides)),
        "drafting": drafting,
        "draft": list(_draft(table, questions)) if drafting else [],
        "last": None if drafting else table.last_scene(GM),
        "unanswered": [each for each in questions if not each.asked.question.answered],
        "waiting": [
            card.name for card in scene.cards if card.standing.acts and not (card.declared or card.hidden)
        ],
        "decided": sum(any(card.standing.fighting for card in cards) for cards in scene.sides.values()) < 2,
        "seen": table.revision(DRAFT),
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


def _questions(table: Table, asked: list[Asked]) -> list[Question]:
    return [Question(each, ruling.handle(table, each), table.revision(each.subject)) for each in asked]


def _draft(table: Table, questions: list[Question]) -> Iterator[DraftLine]:
    for line in table.draft_scene(GM).lines:
        event, url, seen = line.event, "", ""
        if event.action and not event.aside:
            key = table.state.combatants[event.who].id
            url = reverse("rule", args=[table.fight.pk, key, event.action, event.blow])
            about = {"gm": "ruling", "who": event.who, "action": event.action, "blow": event.blow}
            seen = table.revision(plans.subject_of(about))
        yield DraftLine(line, url, seen, [each for each in questions if each.asked.line.index == line.index])
