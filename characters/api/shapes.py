"""Pieces that requests and replies share. A request is a `Shape`; a reply is a `TypedDict`."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar, Union

from django.db.models import Model, QuerySet
from pydantic import AfterValidator, BeforeValidator, Field
from typing_extensions import TypedDict

from characters.api.operations import Call
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import UNPRINTABLE, S, Shape, Whole, parse
from rules.engine.sheet import Figure as DerivedFigure
from rules.registry import SHEETS

T = TypeVar("T")
M = TypeVar("M", bound=Model)
MAX_ID = 2**31 - 1

# The default of a field that stays as it is when a request leaves it out.
UNCHANGED: Any = Field(default_factory=lambda: None)


def doc(description: str) -> Any:
    return Field(description=description)


def one_of(shapes: Iterable[type[Shape] | None]) -> BeforeValidator:
    """Show the rulesets' shapes in the schema. The handler knows which applies, and reads it with that."""
    known = tuple(dict.fromkeys(shape for shape in shapes if shape))
    return BeforeValidator(lambda value: value, json_schema_input_type=Union[known])  # noqa: UP007


def limits_of(model: type[Model], name: str) -> Any:
    """The limits of a model's field, for a request that sets it."""
    field: Any = model._meta.get_field(name)
    ends = {each.code: each.limit_value for each in field._validators}
    return Field(max_length=field.max_length, ge=ends.get("min_value"), le=ends.get("max_value"))


def read(shape: type[S], data: object, *where: str) -> S:
    with within(*where):
        return parse(shape, data)


Id = Annotated[Whole, Field(ge=1, le=MAX_ID)]
Printable = AfterValidator(lambda text: UNPRINTABLE.sub("", text))
Revision = Annotated[str, doc("Send it back as `seen` with a change.")]
AnySheet = Annotated[dict[str, Any], one_of(SHEETS.values())]
AnyMount = Annotated[dict[str, Any], one_of(sheet.mount_shape for sheet in SHEETS.values())]


class Change(Shape):
    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set}


class Seen(Shape):
    seen: Annotated[
        str | None,
        Field(max_length=64),
        doc("The `revision` that this change is based on. If it is out of date, the reply is 409."),
    ] = None

    def check(self, revision: object) -> None:
        """For what a service does not check itself. The thing must have been read under its lock."""
        if self.seen not in (None, str(revision)):
            raise Stale(_("Someone changed this since you saw it. Check it and send it again."))


def revision_of(data: object) -> str:
    """For what has no counter of its own."""
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()[:12]


def chosen(choices: QuerySet[M], pk: int, *where: str | int) -> M:
    """What an id in a body names. Someone else's draws the same refusal as one that does not exist."""
    found = choices.filter(pk=pk).first()
    if found is None:
        raise Refusal(_("Nothing here has that id."), *where)
    return found


class Figure(TypedDict):
    label: str
    value: str


def figures(derived: Iterable[DerivedFigure]) -> list[Figure]:
    return [Figure(label=str(label), value=str(value)) for label, value in derived]


class Page(TypedDict, Generic[T]):
    count: int
    next: str | None
    previous: str | None
    results: list[T]


class Paging(Shape):
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    offset: Annotated[int, Field(ge=0, le=MAX_ID)] = 0

    def page(self, call: Call, items: QuerySet[Any] | Sequence[Any], show: Callable[[Any], T]) -> Page[T]:
        count, end = items.count() if isinstance(items, QuerySet) else len(items), self.offset + self.limit

        def address(offset: int) -> str:
            query = call.request.GET.copy()
            query["offset"] = str(offset)
            return call.request.build_absolute_uri(f"?{query.urlencode()}")

        return Page(
            count=count,
            next=address(end) if end < count else None,
            previous=address(max(self.offset - self.limit, 0)) if self.offset else None,
            results=[show(item) for item in items[self.offset : end]],
        )
