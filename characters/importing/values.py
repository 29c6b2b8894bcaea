"""What one cell, or the text after one label, means for its field."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from characters.importing.lexicon import WORD, Lexicon, Slot, fold, folded
from core.errors import Refusal
from core.messages import Message, joined, verbatim
from core.messages import gettext_lazy as _

BLANK: Any = object()  # nothing was said, so the default or the stored value stands
MAX_ITEMS = 250  # a sheet's own limits are lower
YES = folded(_("yes"), "y", "true", "1", "x", "igen", "i", "van", "igaz", "tak", "t", "jest", "prawda")
NO = folded(
    _("no"), "n", "false", "0", "none", "nem", "nincs", "nincsen", "hamis", "nie", "brak", "nie ma", "fałsz"
)
TICKS = {"✓": "yes", "✔": "yes", "☑": "yes", "+": "yes", "✗": "no", "✘": "no", "☐": "no"}
DASHES = frozenset({"-", "--", "–", "—", "−"})

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[0-9]{1,3}(?:[ '’][0-9]{3}){1,3}|[0-9]{1,12})(?:[.,](?:0{1,2}|0{4,}))?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?P<more>\1[0-9]{3})?(?P<zeros>(?!\1)[.,]0+)?")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,15})?[eE]\+?0?[0-9]")
_UNIT = re.compile(r" ?(pkt|pts|points|pont|hp|pż|pz|ép)$", re.I)
_QUOTED = re.compile(r'(?<=: )"((?:[^"]|"")*)"(?=[,;]|$)')
_ITEM = re.compile(r"(?:\([^()]*\)|[^,;\n])+")
_QUALIFIED = re.compile(r"([^()]+)\(([^()]*)\)")
_COLON = re.compile(r"[).?]? ?: ?")


def quoted(text: str) -> str:
    """Text inside a list's cell, where its own punctuation must not pass for the list's."""
    return '"' + text.replace('"', '""') + '"' if re.search('[,;:"]', text) else text


def excerpt(text: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(text[:200].split())))
    return text if len(text) <= 60 else text[:59] + "…"


def value_of(slot: Slot, text: str, guesses: list[Message]) -> Any:
    """Anything that is less than certain is added to `guesses`."""
    text = text.strip()
    if not text:
        return BLANK
    if slot.is_text:
        return " ".join(text.split())
    if text in DASHES:
        return _nothing(slot)
    if slot.kind is int:
        return None if slot.optional and fold(text) in NO - {"0"} else _number(text, guesses)
    if slot.kind is float:
        return _fraction(text)
    if slot.kind is bool:
        return _flag(text)
    if (choice := slot.choices.get(text)) is not None:
        if re.search(r"[?+~<>]|-$", text):  # `good+`, `good?`
            guesses.append(read_as(text, slot.options[choice]))
        return [choice] if slot.several else choice
    if fold(text) in NO and (nothing := _nothing(slot)) is not BLANK:
        return nothing
    if slot.inner and slot.several:
        return _rows(slot.inner, text, guesses)
    if slot.inner:
        return {} if fold(text) in YES else row_of(slot.inner, text, guesses)
    if slot.several:
        return [_choice(slot, item) for item in re.split(r"[,;/|+\n]", text) if item.strip()]
    return text if slot.ask.pick else _choice(slot, text)


def _nothing(slot: Slot) -> Any:
    if slot.several:
        return []
    if slot.kind is bool:
        return False
    if slot.optional:
        return None
    return next((value for value in ("none", "unarmed") if value in slot.options), BLANK)


def _unclear(text: str, choices: Any) -> Refusal:
    why = _(
        '"{text}" is not understood. Write one of: {choices}.', text=excerpt(text), choices=joined(choices)
    )
    return Refusal(why)


def _choice(slot: Slot, text: str) -> Any:
    if (choice := slot.choices.get(text)) is None:
        raise _unclear(text, slot.options.values())
    return choice


def _flag(text: str) -> bool:
    word = TICKS.get(text) or fold(text)
    if word not in YES and word not in NO:
        raise _unclear(text, (_("yes"), _("no")))
    return word in YES


def _number(text: str, guesses: list[Message]) -> int:
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
    plain = _UNIT.sub("", plain.lstrip("'").rstrip(".,;| "))
    if found := _NUMBER.fullmatch(plain):
        return int(found["sign"] + re.sub(r"\D", "", found["digits"]))
    if _EXPONENT.fullmatch(plain) and (exact := Decimal(plain.replace(",", "."))) == int(exact):
        guesses.append(read_as(plain, int(exact)))  # a spreadsheet may have dropped digits
        return int(exact)
    if not (found := _GROUPED.fullmatch(plain)):
        raise Refusal(_('"{text}" is not a whole number.', text=excerpt(text)))
    number = int(re.sub(r"\D", "", plain.removesuffix(found["zeros"] or "")))
    if not (found["more"] or found["zeros"]):
        # The mark could be a decimal point, and then only `2.000` would be whole.
        if number % 1000 == 0:
            why = _('"{text}" could be {small} or {large}.', text=plain, small=number // 1000, large=number)
            raise Refusal(why)
        guesses.append(read_as(plain, number))
    return number


def _fraction(text: str) -> float:
    if not re.fullmatch(r"[-+]?[0-9]{1,12}([.,][0-9]{1,2})?", text):
        raise Refusal(_("This must be a number."))
    return float(text.replace(",", "."))


def read_as(text: str, value: object) -> Message:
    return _('"{text}" is read as: {value}.', text=excerpt(text), value=value)


def _rows(inner: Lexicon, text: str, guesses: list[Message]) -> list[dict[str, Any]]:
    """`sword, bow (shooting)`, or `Name: sword, Blunt: no; Name: bow`."""
    if not is_labelled(inner, text):
        items = [item.strip() for item in _ITEM.findall(text) if item.strip()]
        if len(items) > MAX_ITEMS:
            raise Refusal(_("There are too many. The limit is {limit}.", limit=MAX_ITEMS))
        return [_bare_row(inner, item, guesses) for item in items]
    masked = _QUOTED.sub(lambda found: "_" * len(found[0]), text)
    spans = (found.span() for found in re.finditer(r"[^;\s][^;\n]*", masked))
    return [row_of(inner, text[start:end].strip(), guesses, quoting=True) for start, end in spans]


def is_labelled(inner: Lexicon, text: str) -> bool:
    return _label_at(inner, text, 0) is not None


def _label_at(inner: Lexicon, text: str, start: int) -> tuple[Slot, int] | None:
    found = inner.labels.at(text, start)
    colon = found and _COLON.match(text, found[1])
    return (found[0], colon.end()) if found and colon else None


def row_of(inner: Lexicon, text: str, guesses: list[Message], quoting: bool = False) -> dict[str, Any]:
    """One weapon, wound or mount."""
    if not is_labelled(inner, text):
        return _bare_row(inner, text, guesses)
    row: dict[str, Any] = {}
    for slot, said in _parts(inner, text, quoting):
        if slot.key in row:
            raise Refusal(verbatim("{label}: {why}", label=slot.ask.label, why=twice()))
        if (value := value_of(slot, said, guesses)) is not BLANK:
            row[slot.key] = value
    return row


def twice() -> Message:
    return _("This is given twice, with different values.")


def _parts(inner: Lexicon, text: str, quoting: bool) -> Iterator[tuple[Slot, str]]:
    masked = _QUOTED.sub(lambda found: "_" * len(found[0]), text) if quoting else text
    starts = [0, *(found.end() for found in re.finditer(r", ?(?=[^\W_])", masked))]
    labels = [(start, *label) for start in starts if (label := _label_at(inner, text, start))]
    ends = [text.rindex(",", 0, start) for start, _slot, _end in labels[1:]]
    for (_start, slot, begin), end in zip(labels, [*ends, len(text)], strict=True):
        literal = quoting and _QUOTED.fullmatch(text, begin, end)
        yield slot, literal[1].replace('""', '"') if literal else text[begin:end]


def _bare_row(inner: Lexicon, text: str, guesses: list[Message]) -> dict[str, Any]:
    """`light horse`, `Ash (light horse)` or `club (blunt)`: a first field, and words that tell the others."""
    first = inner.slots[0]
    qualified = _QUALIFIED.fullmatch(text)
    if not qualified and not first.required:
        if (row := _qualities(inner, text)) is None:
            raise _unclear(text, (label for slot in inner.slots for label in slot.options.values()))
        return row
    row = _qualities(inner, qualified[2]) if qualified else None
    spare = next((slot for slot in inner.slots[1:] if slot.is_text), None)
    if qualified and row is None and spare:
        row = {spare.key: qualified[2]}
    head = qualified[1] if qualified and row is not None else text
    row = {first.key: value_of(first, head, guesses), **(row or {})}
    if row[first.key] is BLANK:
        raise Refusal(_("This is required."))
    for slot in inner.slots:
        if first.required and slot.options and not slot.optional and slot.key not in row:
            guesses.append(read_as(text, slot.options[slot.default]))
    return row


def _qualities(inner: Lexicon, text: str) -> dict[str, Any] | None:
    """The fields that these words settle, unless one of the words means nothing."""
    row: dict[str, Any] = {}
    for phrase in text.split(","):
        start = 0
        while WORD.search(phrase, start):
            free = [slot for slot in inner.slots if slot.key not in row]
            found = [(slot.key, *choice) for slot in free if (choice := slot.choices.at(phrase, start))]
            if (flag := inner.labels.at(phrase, start)) and flag[0].kind is bool:
                found.append((flag[0].key, True, flag[1]))
            if not found:
                return None
            key, value, start = max(found, key=lambda each: each[2])
            row[key] = value
    return row or None
