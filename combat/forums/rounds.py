"""A fight's opening post, each round's, and its closing one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from combat.forums.document import Block, Document, Link, Narration, Soft, Strong
from combat.forums.phrases import bullet, due, heading, labelled, round_name
from core.messages import Message, Name, joined, ngettext_lazy, verbatim
from core.messages import gettext_lazy as _
from core.shapes import Shape, asked, worded
from rules.engine.audience import Card, Line, Scene
from rules.engine.display import Standing


@dataclass(frozen=True)
class Recap:
    """All that a round's post is made from."""

    title: str  # the fight's
    number: int  # 0 is the opening
    scene: Scene  # as the public sees it: the round's lines, and the cards after it
    narration: str = ""
    secret: str = ""  # the secret behind this round's dice; empty in a draft
    next_fingerprint: str = ""
    deadline: datetime | None = None  # for the next round's declarations, in the time zone to print
    url: str = ""  # the permanent address of the round's working
    amended: bool = False
    imported: bool = False
    notices: tuple[Message, ...] = ()
    last: bool = False  # the fight ended here


def round_post(recap: Recap, working: bool = False) -> Document:
    scene, number = recap.scene, recap.number
    return Document(
        [
            heading(recap.title, round_name(number) if number else _("The fight begins")),
            Block([Soft(notice) for notice in _notices(recap)]),
            Narration(recap.narration),
            *(_events(scene) if number else _line_up(scene)),
            Block(list(_working(recap)) if working else [], "folded", _("The working")),
            _harmed(scene),
            *(() if recap.last else _ahead(recap)),
            Block(list(_small_print(recap)), "small"),
        ]
    )


def closing_post(recap: Recap, working: bool = False) -> Document:
    """The recap is of the round that was never played. Its lines are the GM's last steps."""
    scene, rounds = recap.scene, recap.number - 1
    length = ngettext_lazy(
        "The fight ends after {count} round.", "The fight ends after {count} rounds.", rounds
    )
    standing = [side for side, cards in scene.sides.items() if any(card.standing.fighting for card in cards)]
    summary = [length] if rounds else []
    if len(standing) == 1 < len(scene.sides):
        summary.append(_("The last side standing: {side}", side=Name(standing[0])))
    sides = [
        Block([Strong(side), *(bullet(labelled(card.name, _condition(card))) for card in cards)])
        for side, cards in scene.sides.items()
    ]
    return Document(
        [
            heading(recap.title, _("The fight is over")),
            Block([Soft(notice) for notice in recap.notices]),
            Narration(recap.narration),
            Block([_event(line) for line in scene.lines]),
            Block(list(_working(recap)) if working else [], "folded", _("The working")),
            Block(summary),
            *sides,
            Block(list(_small_print(recap)), "small"),
        ]
    )


def _notices(recap: Recap) -> Iterator[Message]:
    if recap.amended:
        yield _("Amended: this replaces an earlier post of this round.")
    if recap.imported:
        yield _("Imported: this round comes from a file.")
    yield from recap.notices


def _line_up(scene: Scene) -> Iterator[Block]:
    sides = [labelled(Strong(side), joined(map(_entrant, cards))) for side, cards in scene.sides.items()]
    yield Block([bullet(side) for side in sides], title=_("Who fights"))
    # A ruleset may spell out an option itself, so each is kept once.
    rules = {str(rule): rule for rule in (*_options(scene), *scene.rules_in_use)}
    yield Block([bullet(rule) for rule in rules.values()], title=_("Rules in use"))


def _entrant(card: Card) -> object:
    mount = card.standing.mount
    return _noted(card.name, mount and mount[0], card.position)


def _options(scene: Scene) -> Iterator[Message]:
    options = scene.options
    if isinstance(options, Shape):
        for name, ask in asked(type(options)).items():
            value = getattr(options, name)
            # An option that is off, and usually is, tells a player nothing. The ruleset words the pace.
            if name != "pace" and (value or value != type(options).model_fields[name].default):
                yield labelled(ask.label, worded(value, ask))


def _events(scene: Scene) -> Iterator[Block]:
    yield Block([_event(line) for line in scene.lines] or [_("Nobody acts this round.")])


def _event(line: Line) -> Message:
    text, outcome, tone = line.wording[:3]
    parts: list[object] = [_number(line), text]
    if outcome:
        parts += ["—", Strong(outcome) if tone in ("hit", "grave") else outcome]
    if line.marks:
        parts.append(Soft(verbatim("({marks})", marks=joined(line.marks, "; "))))
    return joined(parts, " ")


def _number(line: Line) -> str:
    return f"{line.number}." if line.number else "↳"


def _working(recap: Recap) -> Iterator[Message]:
    number = 0
    for line in recap.scene.lines:
        number = line.number or number
        steps: list[object] = [step.text for step in line.wording.working]
        if not steps and not line.rolls:
            continue
        if line.rolls:
            steps.append(_roll_numbers(recap.number, line))
        # The opening has no numbered lines to point back to.
        lead = Strong(f"{number}.") if recap.number else verbatim("{text}:", text=line.wording.text)
        yield verbatim("{lead} {steps}", lead=lead, steps=joined(steps, " · "))


def _roll_numbers(round_number: int, line: Line) -> Message:
    first, last = (f"{round_number}.{line.rolls[end][0]}" for end in (0, -1))
    if first == last:
        return _("roll {number}", number=first)
    return _("rolls {first}–{last}", first=first, last=last)


def _harmed(scene: Scene) -> Block:
    """How everyone now stands who was harmed or healed."""
    harmed, healed = set[str](), set[str]()
    for event in (line.event for line in scene.lines):
        whom = event.who if event.target is None else event.target
        if event.facts.get("harm"):
            harmed.add(whom)
        elif event.facts.get("restored", 0) != 0:  # None is a secret amount
            healed.add(whom)
    cards = [card for card in scene.cards if card.id in harmed | healed]
    only_harmed = all(card.id in harmed for card in cards)
    return Block(
        [bullet(labelled(Name(card.name), _condition(card))) for card in cards],
        title=_("Harmed this round") if only_harmed else _("Harmed or healed this round"),
    )


def _condition(card: Card) -> Message:
    standing = card.standing
    if standing.mount:
        name, mount = standing.mount
        return verbatim("{own} ({mount})", own=_state(standing), mount=labelled(name, _state(mount)))
    return _state(standing)


def _state(standing: Standing) -> Message:
    state = standing.summary or standing.words
    if standing.fighting or str(state) == str(standing.label):
        return state
    return verbatim("{state} — {label}", state=state, label=Strong(standing.label))


def _ahead(recap: Recap) -> Iterator[Block]:
    scene = recap.scene
    effects = [(card, joined(card.effects, "; ")) for card in scene.cards if card.effects]
    yield Block([bullet(labelled(Name(card.name), borne)) for card, borne in effects], title=_("Effects"))
    acting = [card for card in scene.cards if card.standing.fighting or card.standing.acts]
    lines: list[object] = []
    if scene.by_initiative and acting:
        lines.append(_("Order of initiative: {names}", names=joined([card.name for card in acting], " → ")))
    for card in acting:
        if card.standing.budget:
            lines.append(bullet(labelled(Name(card.name), card.standing.budget)))
    if recap.deadline:
        lines.append(Strong(due(recap.deadline)))
    yield Block(lines, title=_("Ready for round {number}", number=recap.number + 1))


def _small_print(recap: Recap) -> Iterator[object]:
    if recap.url:
        yield Link(_("Working and dice"), recap.url)
    # The opening is rolled with round 1's secret, which stays private until that round is published.
    if recap.secret and recap.number:
        yield _("Secret of round {number}: {secret}", number=recap.number, secret=recap.secret)
    if recap.next_fingerprint and not recap.last:
        fingerprint = recap.next_fingerprint
        yield _(
            "Fingerprint of round {number}: {fingerprint}", number=recap.number + 1, fingerprint=fingerprint
        )


def _noted(text: object, *notes: object) -> object:
    given = [note for note in notes if note]
    return verbatim("{text} ({notes})", text=text, notes=joined(given)) if given else text
