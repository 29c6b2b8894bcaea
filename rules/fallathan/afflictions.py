"""The effects that come with the ruleset, and the names that they go by."""

from core.collation import plain
from core.messages import Message, pgettext_lazy
from core.messages import gettext_lazy as _

# Stored under these names, and shown in the reader's language.
EFFECT_NAMES = {
    "burning": _("burning"),
    "bleeding": _("bleeding"),
    "poisoned": _("poisoned"),
    "stunned": pgettext_lazy("fallathan", "stunned"),
    "panicked": pgettext_lazy("fallathan", "panicked"),
}
LOST_TURNS = ("stunned", "panicked")

# Not read from the catalogues, so that a reworded translation cannot change a script's results.
_OTHER_NAMES = {
    "burning": "égés égő podpalenie podpalony podpalona płonący płonąca",
    "bleeding": "vérzés vérző krwawienie krwawiący krwawiąca",
    "poisoned": "mérgezés mérgezett zatrucie zatruty zatruta",
    "stunned": "kábulat kábult ogłuszenie ogłuszony ogłuszona",
    "panicked": "pánik panika spanikowany spanikowana",
}
_KEYS = {plain(name): key for key, names in _OTHER_NAMES.items() for name in (key, *names.split())}


def key_of(name: str) -> str | None:
    """Which of these effects a name means, in any language, case and accents."""
    return _KEYS.get(plain(name))


def effect_label(name: str) -> Message | str:
    return EFFECT_NAMES.get(name.casefold(), name)
