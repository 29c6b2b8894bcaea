"""The lines after `Mount:` in a post, which may describe the mount or go on about the rider."""

from itertools import islice

from characters.importing.blocks import Post
from characters.importing.doubts import LEAVE_OUT, Spot
from characters.importing.lexicon import Slot
from characters.importing.lines import Line, Pair
from characters.importing.rows import loose_mount
from core.messages import gettext_lazy as _
from core.messages import pgettext_lazy

RIDERS = pgettext_lazy("whose", "the rider's")


class Mount:
    """A mount that is being described."""

    def __init__(self, post: Post, head: Line, label: Pair) -> None:
        assert label.slot
        assert label.slot.inner
        self.post, self.head, self.slot, self.inner = post, head, label.slot, label.slot.inner
        self.labels = self.inner.labels.then(post.lexicon.labels)
        self.has = set(loose_mount(self.inner, label.text))
        self.empty = self.headed = not label.text
        self.own_lines = False

    def claims(self, line: Line, pair: Pair, spot: Spot) -> Pair | None:
        """The pair as the mount's, or None if the mount's lines have ended."""
        nested = line.is_nested_in(self.head)
        if line is not self.head and line.gap and not (nested or self.empty):
            return None
        empty, self.empty = self.empty, False
        if not pair.slot:
            if empty and ":" not in pair.text and (nested or not line.gap) and not line.style:
                self.has = set(loose_mount(self.inner, pair.text))
                return Pair(self.slot, pair.text)
            return None if line.style and ":" not in line.text else pair
        if pair.slot not in self.inner.slots:
            is_its = pair.slot.key in self.post.lexicon.mount_figures and not line.gap
            if is_its and (
                nested or pair.slot in self.post.seen or self._is_its_figure(pair.slot, line, spot)
            ):
                return Pair(None, f"{pair.label}: {pair.text}")  # the rules work these out
            return None
        if pair.slot.key in self.has and pair.slot.key in self.post.lexicon.by_key:
            return None
        if not nested and not self._is_mounts(line, pair, spot):
            return None
        self.has.add(pair.slot.key)
        self.own_lines = True
        return pair

    def _is_its_figure(self, slot: Slot, line: Line, spot: Spot) -> bool:
        if not (self.headed or self.own_lines):
            return False
        options = {"rider": RIDERS, LEAVE_OUT: _("the mount's, which the rules work out")}
        apart = self.head.gap or bool(self.head.style and ":" not in self.head.text)
        return spot.guess(line.text, options, LEAVE_OUT if apart else "rider", slot.key).chosen == LEAVE_OUT

    def _is_mounts(self, line: Line, pair: Pair, spot: Spot) -> bool:
        assert pair.slot
        post = self.post
        riders = post.lexicon.labels.get(pair.label)
        if riders is None or riders is pair.slot or riders in post.seen:
            return True
        if riders is post.lexicon.name:
            # Sheets in one post keep one order, so another's name is followed by the same field again.
            below = list(islice(post.fields_below(line), 1))
            another = bool(below) and below == post.seen[:1] and below[0].key not in self.inner.by_key
            if self.headed and not line.gap and not another:
                return True
            guess = not another or (self.headed and not line.gap)
        else:
            guess = self.headed or self.own_lines
        other = _("a new character") if riders is post.lexicon.name else RIDERS
        options = {"mount": _("the mount's"), LEAVE_OUT: other}
        return (
            spot.guess(f"{pair.label}: {pair.text}", options, "mount" if guess else LEAVE_OUT).chosen
            == "mount"
        )
