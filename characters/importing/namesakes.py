"""Asks whether a name that is spelled a little differently is a character who is already there."""

from collections import defaultdict
from collections.abc import Collection

from characters.importing.doubts import LEAVE_OUT, Doubt
from characters.importing.reading import Reading
from characters.importing.words import words_of
from core.messages import gettext_lazy as _


def _likeness(name: str) -> str:
    """The same for names that differ only in case, accents, punctuation or the order of their words."""
    return " ".join(sorted(words_of(name)))


def match_names(reading: Reading, stored: Collection[str]) -> None:
    """An entry takes the stored spelling if the answer is yes. Unasked, it is somebody else."""
    taken = {entry.name for entry in reading.entries}
    alike = defaultdict(list)
    for name in sorted(set(stored) - taken):
        alike[_likeness(name)].append(name)
    for entry in reading.entries:
        others = [name for name in alike.get(_likeness(entry.name), ()) if name not in taken]
        if entry.name in stored or not others or not _likeness(entry.name):
            continue
        options: dict[str, object] = {f"is {name}": _("yes: {name}", name=name) for name in others}
        options[LEAVE_OUT] = _("no, a new character")
        question = _('Is "{name}" a character who is already here?', name=entry.name)
        warning = _(
            '"{name}" is read as a new character, not as "{other}".', name=entry.name, other=others[0]
        )
        spot = entry.spot_of(("name",), reading.shape)
        doubt = reading.doubts.add(Doubt(spot, "namesake", question, warning, options, None), entry.name)
        if doubt.chosen != LEAVE_OUT:
            entry.name = doubt.chosen.removeprefix("is ")
            taken.add(entry.name)
