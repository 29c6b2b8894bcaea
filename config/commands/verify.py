"""Check a downloaded record of dice. Exits 0 if it is sound, 1 if altered, 2 if unreadable."""

import argparse
import json
from typing import Any

from config.commands.console import read_file, say
from core.errors import Refusal, within
from core.messages import LANGUAGES, speaking
from core.messages import gettext_lazy as _
from rules.engine import dice, proof

MAX_BYTES = 50_000_000


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with speaking(options.language):
        try:
            start = proof.read_fingerprint(options.fingerprint)
            if options.fingerprint and not start:
                raise Refusal(proof.NOT_A_FINGERPRINT, "--fingerprint")
            verdicts = _verdicts(_load(options.file))
        except Refusal as refusal:
            say(str(refusal), error=True)
            return 2
        records = [each for record, _verdict in verdicts for each in (record, *record.get("earlier", ()))]
        if start and not _compare(start, records):
            return 1
        for record, verdict in verdicts:
            _tell(record["round"], verdict)
    return 0 if all(verdict.ok for _record, verdict in verdicts) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="roundpost verify", description=__doc__)
    parser.add_argument("file", metavar="FILE", help="one record or a list of them, or - for standard input")
    parser.add_argument("--fingerprint", default="", help="from the forum post that opened the round")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="default: en")
    return parser


def _load(name: str) -> object:
    content = read_file(name, MAX_BYTES)
    if len(content) > MAX_BYTES:
        raise Refusal(_("A record of dice holds at most 50 MB."))
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise Refusal(_("This is not JSON in UTF-8, or it is nested too deeply.")) from None


def _verdicts(data: Any) -> list[tuple[dict[str, Any], proof.Verdict]]:
    if not isinstance(data, list):
        return [(data, proof.verify(data))]
    if not data:
        raise Refusal(_("There are too few. The least is {limit}.", limit=1))
    verdicts = []
    for index, record in enumerate(data):
        with within(index):
            verdicts.append((record, proof.verify(record)))
    return verdicts


def _tell(number: int, verdict: proof.Verdict) -> None:
    if verdict.ok:
        counts = {"checked": verdict.checked, "entered": verdict.entered}
        summary = _(
            "Round {number} is sound. Dice checked: {checked}. Entered by hand, so not checked: {entered}.",
            number=number,
            **counts,
        )
    else:
        summary = _("Round {number} has been altered.", number=number)
    say("\n  ".join(map(str, (summary, *verdict.problems))))


def _compare(start: str, records: list[dict[str, Any]]) -> bool:
    """Say which round's fingerprint begins with `start`. Returns False if none does."""
    for record in records:
        if dice.fingerprint(record["secret"]).startswith(start):
            say(str(_("The fingerprint that you gave is that of round {number}.", number=record["round"])))
            return True
    renewed = (each["fingerprint"] for each in records if each.get("replaces", "").startswith(start))
    say(str(next(map(proof.replaced_by, renewed), proof.OTHER_FINGERPRINT)))
    return False
