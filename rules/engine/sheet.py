"""What every ruleset's sheet has in common."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from core.messages import Message
from core.shapes import Picks, Shape


class Figure(NamedTuple):
    label: Message
    value: object


class Vocabulary(NamedTuple):
    """Other words that the importer accepts, with commas between. Case, accents and spacing never matter."""

    fields: Mapping[str, str] = {}  # by a field's key, at any depth
    values: Mapping[str, str] = {}  # by a choice's value, or by `field.value` for one field alone
    # The families of the importer's armoury that count as a choice, keyed as `values` is, or as a flag.
    usual: Mapping[str, str] = {}
    gear: tuple[str, ...] = ()  # the fields that a list of equipment can fill
    overflow: Mapping[str, str] = {}  # where a second value for a field goes
    losses: Mapping[str, str] = {}  # for a figure written `current/most`, the field for the difference
    mount_figures: tuple[str, ...] = ()  # the fields that people also write down for a mount


class House(Shape):
    """A campaign's own figures. A ruleset without any uses this as it is."""

    def picks(self) -> Picks:
        return {}


class Derives(Shape):
    """A sheet or a mount: a shape with further figures that are worked out from its fields."""

    def derived(self, house: Any) -> list[Figure]:
        raise NotImplementedError

    def shown(self, house: Any) -> list[Figure]:
        """The derived figures as pages show them. They may say more than the API's, which keep their form."""
        return self.derived(house)

    @property
    def known_as(self) -> object:
        """Of a mount: what tells it from another, where no key does."""
        return None

    def check(self, house: Any) -> None:
        """Refuse anything that these house rules do not define, such as a mount's species."""


class Sheet(Derives):
    game: ClassVar[Message]
    vocabulary: ClassVar[Vocabulary] = Vocabulary()
    house_shape: ClassVar[type[House]] = House
    # A sheet with a mount shape has the field `mount`, and that shape has the field `name`.
    mount_shape: ClassVar[type[Derives] | None] = None

    def summary(self) -> Message:
        """A line that tells this sheet from others in a list."""
        raise NotImplementedError

    @property
    def still_hurt(self) -> bool:
        """Whether harm kept from an earlier fight will carry into the next."""
        return False
