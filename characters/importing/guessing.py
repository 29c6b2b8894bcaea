"""Turns the text after a label into values, by guessing or asking where there is no plain reading."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from characters.importing.armoury import family_of
from characters.importing.doubts import Doubt, Spot
from characters.importing.lexicon import Lexicon, Slot
from characters.importing.rows import is_labelled, items_of, labelled_rows, loose_mount, parts_of, row_of
from characters.importing.values import BLANK, choices_of, number, pick, value_of
from characters.importing.words import NOT, YES, words_of
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.messages import joined, verbatim
from core.shapes import worded

Found = Iterator[tuple[Slot, Any]]

_FIGURE = r"[0-9]{1,3}(?:[ .,\xa0][0-9]{3}(?![0-9]))+|[0-9]{1,9}"
_OUT_OF = re.compile(rf"({_FIGURE}) ?(?:/|z|ze|na|of|out of) ?({_FIGURE})(?![0-9/])(?![.,][0-9])")
_NOT_WHOLE = re.compile(
    r"[0-9][.,][0-9]{1,2}(?![0-9])|[0-9] ?[-–kd] ?[0-9]|[0-9] [0-9]{1,2}\b|[0-9]k\b|^[-−]"
)


class Likely(NamedTuple):
    """What a text may mean, likeliest first."""

    values: list[Any]
    sure: bool = False  # the first is taken unless someone says otherwise


def plainly(slot: Slot, text: str, spot: Spot) -> Any:
    """The value that the text states without guessing, or a refusal."""
    try:
        return value_of(slot, text, spot)
    except Refusal:
        if not slot.inner:
            raise
    if slot.is_mount:
        return row_of(slot.inner, text.strip(), spot)
    labelled = is_labelled(slot.inner, text)
    rows = [
        row_of(slot.inner, row, spot, labelled) for row in (labelled_rows if labelled else items_of)(text)
    ]
    return [row for row in rows if row is not BLANK]


def fits(slot: Slot, text: str) -> bool:
    if len(text) > 60 and not (slot.several or slot.inner or slot.is_text):
        return False
    try:
        plainly(slot, text, Spot())
    except Refusal:
        return False
    return True


def values(lexicon: Lexicon, slot: Slot, text: str, spot: Spot, one_row: bool = False) -> Found:
    """Each field that the text fills, with its value. `one_row` is for a line of a list."""
    try:
        yield slot, value_of(slot, text, spot)
        return
    except Refusal as refusal:
        why = refusal.problems[0].message
    if slot.inner and is_labelled(slot.inner, text):
        if slot.is_mount:
            yield slot, {}
            for part, said in parts_of(slot.inner, text):
                yield from values(lexicon, part, said, spot)
        else:
            for row in [text] if one_row else labelled_rows(text):
                yield from _row(slot, row, spot, quoting=not one_row)
    elif slot.is_mount:
        yield from _mount(slot, text, spot)
    elif slot.kind is int:
        yield from _figure(slot, text, spot, why)
    elif slot.several or slot.overflow or slot in lexicon.gear:
        yield from _items(lexicon, slot, text, spot, one_row)
    else:
        yield slot, _choice(slot, text, spot)


def _items(lexicon: Lexicon, slot: Slot, text: str, spot: Spot, one_row: bool) -> Found:
    items = [text] if one_row and slot.inner else items_of(text)
    if not slot.several:  # the rest describe the one thing: `sword, my father's`
        named = [item for item in items if fits(slot, item) or family_of(item) not in (None, "sundries")]
        items = named if len(named) > 1 else [text]
    for count, item in enumerate(items):
        if _is_stray(lexicon, slot, family_of(item) or ""):
            yield lexicon.extras["gear"], item
        elif slot.inner:
            yield from _row(slot, item, spot)
        else:
            home = slot.overflow if count and slot.overflow and slot not in lexicon.gear else slot
            value = _choice(home, item, spot)
            yield home, [value] if home.several and isinstance(value, str) else value


def _is_stray(lexicon: Lexicon, slot: Slot, family: str) -> bool:
    """Whether this is other gear than the label promised, as a shield among the weapons."""
    if slot not in lexicon.gear or slot.lists_any_name or slot.takes(family):
        return False
    return family == "sundries" or any(other.takes(family) for other in lexicon.gear)


def _row(slot: Slot, text: str, spot: Spot, quoting: bool = False) -> Found:
    assert slot.inner
    try:
        row = row_of(slot.inner, text, spot, quoting)
    except Refusal as refusal:
        yield slot, settle(slot, text, spot, refusal.problems[0].message, Likely([]))
    else:
        yield slot, BLANK if row is BLANK else [row]


def _mount(slot: Slot, text: str, spot: Spot) -> Found:
    assert slot.inner
    try:
        yield slot, row_of(slot.inner, text, spot)
    except Refusal as refusal:
        if not NOT.isdisjoint(words_of(text)[:2]):
            likely = Likely([None, {}], True)
        elif row := loose_mount(slot.inner, text):
            nameless = {key: value for key, value in row.items() if key != slot.inner.slots[0].key}
            likely = Likely([row, nameless], True)
        else:
            likely = Likely([{}, {slot.inner.slots[0].key: text}])
        yield slot, settle(slot, text, spot, refusal.problems[0].message, likely)


def _figure(slot: Slot, text: str, spot: Spot, why: object) -> Found:
    figures = [int(re.sub(r"\D", "", figure)) for figure in re.findall(_FIGURE, text[:100])][:4]
    out_of = _OUT_OF.match(text)
    if out_of and slot.loss:
        current, most = sorted(figures[:2])
        if current == most:
            yield slot, most
            return
        lost = verbatim("{most} ({label}: {lost})", most=most, label=slot.loss.label, lost=most - current)
        chosen = spot.guess(text, {"hurt": lost, "whole": most}, "hurt").chosen
        yield slot, most if chosen in ("hurt", "whole") else BLANK
        yield slot.loss, most - current if chosen == "hurt" else BLANK
        return
    if re.search("[=>→⇒]", text):  # `450 + 50 = 500`, `300 -> 350`
        figures.reverse()
    elif "+" in text and len(figures) > 1:  # a bonus in brackets may be counted in already
        figures.insert(1 if "(" in text else 0, sum(figures))
    sure = bool(figures) and not spot.in_table and not _NOT_WHOLE.search(text) and len(text.split()) <= 8
    with suppress(Refusal):
        figures.append(number(re.split(r"[.,]000$", text)[0], Spot()))  # `2.000`
    yield slot, settle(slot, text, spot, why, Likely(figures, sure))


def _choice(slot: Slot, text: str, spot: Spot) -> Any:
    try:
        return value_of(slot, text, spot)
    except Refusal as refusal:
        why = refusal.problems[0].message
    words = words_of(text)
    denied = not NOT.isdisjoint(words[:2])
    if usual := [value for family, value in slot.usual.items() if family == family_of(text, spot.label)]:
        return pick(slot, text, usual[0], spot)
    likely: list[Any]
    if slot.kind is bool:
        likely = [False] if denied else [True] if words and words[0] in YES else []
    elif denied and "none" in slot.options:
        likely = ["none"]
    else:
        likely = slot.choices.among(text) or list(filter(None, [slot.choices.nearest(text)]))
        if denied:  # `not very good`
            return settle(slot, text, spot, why, Likely([]))
    return settle(slot, text, spot, why, Likely(likely, len(likely) == 1 and not spot.in_table))


def settle(slot: Slot, text: str, spot: Spot, why: object, likely: Likely) -> Any:
    """Ask what the text means, offering the likely values first. BLANK if it is left out."""
    choices = choices_of(slot)
    offered = {str(value): value for value in (*likely.values, *choices)}
    options = {key: labelled(slot, value) for key, value in offered.items()}
    if likely.sure:
        doubt = spot.guess(text, options, str(likely.values[0]), slot.key, may_type=not choices)
    else:
        doubt = spot.unread(why, options, slot.key + text, may_type=not choices)
        if choices and not spot.is_strict:
            doubt.question = _('How should "{text}" be read?', text=text[:60])
    return answered(slot, doubt, offered)


def answered(slot: Slot, doubt: Doubt, offered: dict[str, Any]) -> Any:
    """The value that was typed or picked."""
    if doubt.typed:
        try:
            return plainly(slot, doubt.typed, Spot())
        except Refusal as refusal:
            doubt.error = refusal.problems[0].message
    return offered.get(doubt.chosen, BLANK)


def labelled(slot: Slot, value: Any) -> object:
    """A value in the reader's words."""
    if isinstance(value, list) and value:
        return joined((labelled(slot, item) for item in value), "; ")
    if slot.inner and isinstance(value, dict):
        parts = [(slot.inner.by_key[key], said) for key, said in value.items()]
        said = (verbatim("{a}: {b}", a=part.ask.label, b=labelled(part, said)) for part, said in parts)
        return joined(said) if parts else _("yes")
    if value is None:
        return _("no")
    return slot.options.get(value, value) if isinstance(value, str) else worded(value, slot.ask)
