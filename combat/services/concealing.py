"""What the tracker adds to the GM's steps, so that they give no secret away."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.crypto import salted_hmac

from combat.state.naming import Namer, known_of, secret_of
from combat.state.open_round import OpenRound
from rules.engine import secrecy, stepping
from rules.engine.state import State
from rules.engine.steps import AnyTest, Entrant, Hide, Mask, Reletter, Step


def _salt_for(who: str) -> str:
    """Only this server can work it out. It is the same each time, so undoing a test gives no new dice."""
    return salted_hmac("dice labels", who, algorithm="sha256").hexdigest()[:32]


def salted(entrant: Entrant) -> Entrant:
    return entrant.model_copy(update={"salt": _salt_for(entrant.who)})


def called(state: State, test: AnyTest) -> AnyTest:
    """The test, made secret if someone in it is hidden."""
    secret = secrecy.of_test(state, test)
    needs_salt = secret and not state.combatants[test.who].salt
    return test.model_copy(update={"secret": secret, "salt": _salt_for(test.who) if needs_salt else ""})


def hidden_among(state: State, steps: Sequence[Step]) -> tuple[str, ...]:
    about = {step.about for step in steps}
    return tuple(who for who, one in state.combatants.items() if who in about and one.hidden)


def renumbering(open_round: OpenRound, step: Step) -> list[Reletter]:
    """Close the gap that hiding or masking one of this round's newcomers would leave in their numbers."""
    newcomers = open_round.state.combatants.keys() - open_round.opening_state.combatants.keys()
    if not (isinstance(step, Hide | Mask) and step.who in newcomers):
        return []
    _events, after = stepping.take_steps(open_round.ruleset, open_round.state, [step], open_round.dice)
    # Nothing of a newcomer has been published, whatever they were called a step ago.
    now = replace(after.combatants[step.who], seen_as=())
    namer = Namer(list({**after.combatants, now.id: now}.values()), ())
    for lost in known_of(open_round.state.combatants[step.who]) & secret_of(now):
        namer.close_gap(lost, newcomers)
    return namer.steps
