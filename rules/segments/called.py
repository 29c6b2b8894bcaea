"""A test that the GM calls for: the attack's dice, against a difficulty or an opponent's defence dice."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from core.errors import Refusal
from core.messages import Message, joined, signed, verbatim
from core.messages import gettext_lazy as _
from core.shapes import Ask, Sentence, Title, Whole, asked
from rules.engine.declarations import Modifier, Modifiers
from rules.engine.dice import Cup, Dice
from rules.engine.display import Faces, Wording, Working
from rules.engine.references import COMBATANTS
from rules.engine.state import Event
from rules.engine.steps import AnyTest
from rules.segments.condition import SegmentsState
from rules.segments.sheet import GRADES, SegmentsSheet
from rules.segments.tables import DIFFICULTIES, USUAL_DIFFICULTY
from rules.segments.words import ROLL_NAMES, halves

Graded = Literal[
    "speed", "endurance", "dexterity", "strength", "pain_tolerance", "armed", "unarmed", "aiming"
]
NAMES = {name: asked(SegmentsSheet)[name].label for name in get_args(Graded)}
CONTEST = _("Contest")
SAME = _("the same")
DIFFICULTY_HELP = joined(
    verbatim("{word} {figure}", word=word, figure=figure) for figure, word in DIFFICULTIES.items()
)


class SegmentsTest(AnyTest):
    grade: Annotated[Graded, Ask(_("First grade"), choices=NAMES)]
    second_grade: Annotated[Graded | None, Ask(_("Second grade"), choices=NAMES, blank=SAME)] = None
    difficulty: Annotated[Whole, Field(ge=0, le=100), Ask(_("Difficulty"), DIFFICULTY_HELP)] = (
        USUAL_DIFFICULTY
    )
    purpose: Annotated[Sentence, Ask(_("What it is for"), _("Whoever sees the test reads this."))] = ""
    modifiers: Annotated[Modifiers, Ask(_("Modifiers"))] = ()
    against: Annotated[
        Title | None,
        Ask(_("Opponent"), _("Their total replaces the difficulty."), pick=COMBATANTS, group=CONTEST),
    ] = None
    against_grade: Annotated[
        Graded | None, Ask(_("Opponent's first grade"), choices=NAMES, blank=SAME, group=CONTEST)
    ] = None
    against_second_grade: Annotated[
        Graded | None, Ask(_("Opponent's second grade"), choices=NAMES, blank=SAME, group=CONTEST)
    ] = None
    against_modifiers: Annotated[Modifiers, Ask(_("Opponent's modifiers"), group=CONTEST, rare=True)] = ()
    dice: Annotated[
        tuple[Annotated[Whole, Field(ge=1, le=10)], ...],
        Field(max_length=4),
        Ask(
            _("Dice rolled elsewhere"),
            _("Two d10, and in a contest the opponent's two d6."),
            rare=True,
            gm_only=True,
        ),
    ] = ()

    @model_validator(mode="after")
    def _dice_fit(self) -> Self:
        if len(self.dice) > 2 and (not self.against or max(self.dice[2:]) > 6):
            raise Refusal(_("Two d10, and in a contest the opponent's two d6."), "dice")
        return self

    @property
    def opponent(self) -> str | None:
        return self.against


def take(state: SegmentsState, step: SegmentsTest, label: str, dice: Dice) -> Event:
    if step.against == step.who:
        raise Refusal(_("Nobody can hold a contest with themselves."), "against")
    cup = Cup(dice, label, {"test": step.dice[:2], "contest": step.dice[2:]})
    own = [step.grade, step.second_grade or step.grade]
    grades = {"test": own}
    figures: dict[str, Any] = {
        "test": _sum(state, step.who, own, step.modifiers, sum(cup.roll("test", step.who, 10, 2)) / 2)
    }
    if step.against:
        state.find(step.against, "against")
        first = step.against_grade or own[0]
        theirs = grades["contest"] = [first, step.against_second_grade or step.against_grade or own[1]]
        thrown = sum(cup.roll("contest", step.against, 6, 2))
        figures["contest"] = _sum(state, step.against, theirs, step.against_modifiers, thrown)
        won = figures["test"]["total"] >= figures["contest"]["total"]
        passed = {"test": won, "contest": not won}
    else:
        figures["difficulty"] = step.difficulty
        passed = {"test": figures["test"]["total"] >= step.difficulty}
    facts = {"purpose": step.purpose, "grades": grades, "passed": passed}
    return Event("test", step.who, step.against, facts, figures, cup.take())


def _sum(
    state: SegmentsState, who: str, grades: Sequence[str], modifiers: Sequence[Modifier], thrown: float
) -> dict[str, Any]:
    potential = sum(GRADES[getattr(state.combatants[who].sheet, name)].skill for name in grades)
    base = max(0, potential + sum(each.value for each in modifiers))
    terms = [[each.name, each.value] for each in modifiers]
    return {"potential": potential, "terms": terms, "base": base, "total": base + thrown}


def describe(event: Event, who: object, target: object) -> Wording:
    facts, won = event.facts, event.facts["passed"]["test"]
    sides = dict.fromkeys(tuple(facts["grades"][roll.purpose]) for roll in event.rolls)
    tested = joined((joined((NAMES[name] for name in dict.fromkeys(side)), " + ") for side in sides), " / ")
    if "contest" in facts["passed"]:
        text = _("Contest: {who} against {target}", who=who, target=target)
        outcome = _("{who} wins", who=who if won else target)
    else:
        text, outcome = _("Test for {who}", who=who), _("success") if won else _("failure")
    details = joined(filter(None, (tested, facts["purpose"])))
    working = tuple(Working(step, "tests") for step in _working(event))
    return Wording(verbatim("{text} ({details})", text=text, details=details), outcome, working=working)


def _working(event: Event) -> Iterator[Message]:
    figures = event.figures or {}
    for roll in event.rolls:
        shown = verbatim("{dice}", dice=Faces(roll.faces, roll.sides))
        if side := figures.get(roll.purpose):
            terms = [
                verbatim("{name} {value}", name=name, value=signed(value)) for name, value in side["terms"]
            ]
            base = verbatim("{base} ({terms})", base=side["base"], terms=joined([side["potential"], *terms]))
            shown = verbatim(
                "{base} + {dice}{halved} = {total}",
                base=base if terms else side["base"],
                dice=shown,
                halved="/2" if roll.purpose == "test" else "",
                total=halves(side["total"]),
            )
        yield verbatim("{name}: {sum}", name=ROLL_NAMES[roll.purpose], sum=shown)
    if "difficulty" in figures:
        yield verbatim("{name}: {sum}", name=_("Difficulty"), sum=figures["difficulty"])
