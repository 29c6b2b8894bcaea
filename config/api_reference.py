"""The OpenAPI schema as a plain page. Swagger UI would fail the accessibility checks that our pages pass."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.html import format_html, format_html_join

Json = dict[str, Any]
LIMITS = {"minimum": "≥ {}", "maximum": "≤ {}", "maxLength": "length ≤ {}", "maxItems": "items ≤ {}"}


class Part(NamedTuple):
    """A parameter, body, reply or field."""

    name: str
    kind: str  # HTML
    note: str = ""
    required: bool = False


def context(schema: Json) -> Json:
    groups: dict[str, list[Json]] = {}
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            entry = {"method": method.upper(), "path": path, "parts": list(_parts(operation)), **operation}
            groups.setdefault(operation["tags"][0], []).append(entry)
    shapes = {
        name: {"note": shape.get("description", ""), "parts": list(_fields(shape))}
        for name, shape in sorted(schema["components"]["schemas"].items())
    }
    return {"intro": schema["info"]["description"], "groups": groups, "shapes": shapes}


def _parts(operation: Json) -> Iterator[Part]:
    for each in operation.get("parameters", ()):
        name = f"{each['name']} ({each['in']})"
        yield Part(name, _kind(each["schema"]), each.get("description", ""), each.get("required", False))
    replies = {status: reply for status, reply in operation["responses"].items() if status < "400"}
    for name, message in {"body": operation.get("requestBody", {}), **replies}.items():
        for media, content in message.get("content", {}).items():
            yield Part(name, _kind(content["schema"]), media)


def _fields(shape: Json) -> Iterator[Part]:
    if "properties" not in shape:
        yield Part("value", _kind(shape))
    for name, field in shape.get("properties", {}).items():
        yield Part(name, _kind(field), field.get("description", ""), name in shape.get("required", ()))


def _kind(schema: Json) -> str:
    if "$ref" in schema:
        kind = format_html('<a href="#{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    elif members := schema.get("anyOf") or schema.get("oneOf"):
        kind = format_html_join(" | ", "{}", ([_kind(member)] for member in members))
    elif "enum" in schema or "const" in schema:
        kind = format_html_join(
            " | ", "{}", ([json.dumps(one)] for one in schema.get("enum") or [schema["const"]])
        )
    elif schema.get("items"):
        kind = format_html("[{}]", _kind(schema["items"]))
    else:
        kind = format_html("{}", schema.get("format") or schema.get("type", "any"))
    notes = [text.format(schema[key]) for key, text in LIMITS.items() if key in schema]
    if schema.get("default") is not None and not isinstance(schema["default"], dict):
        notes.append(f"default {json.dumps(schema['default'])}")
    return format_html("{} ({})", kind, ", ".join(notes)) if notes else kind
