"""The OpenAPI schema, laid out for a page that needs no script."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

Schema = dict[str, Any]


@dataclass
class Field:
    name: str
    kind: str
    # The named object that it holds, if any.
    shape: str
    required: bool
    description: SafeString


@dataclass
class Route:
    name: str
    method: str
    path: str
    summary: str
    description: SafeString
    who: str
    parameters: list[Field]
    body: list[Field]
    answers: list[Field]


def routes_by_subject(schema: Schema) -> dict[str, list[Route]]:
    subjects = defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            subjects[operation["tags"][0]].append(_route(schema, path, method, operation))
    return dict(subjects)


def answer_shapes(schema: Schema) -> list[tuple[str, str, list[Field]]]:
    """The name, label and fields of each object that an answer can hold."""
    shapes: dict[str, list[Field]] = {}
    fields = [answer for routes in routes_by_subject(schema).values() for route in routes for answer in route.answers]
    while fields:
        name = fields.pop().shape
        if name and name not in shapes:
            shapes[name] = _fields(schema, schema["components"]["schemas"][name])
            fields += shapes[name]
    return [(name, _readable(name), shapes[name]) for name in sorted(shapes)]


def _route(schema: Schema, path: str, method: str, operation: Schema) -> Route:
    (scheme,) = operation["security"][0]
    return Route(
        name=operation["operationId"],
        method=method.upper(),
        path=path,
        summary=operation["summary"].capitalize(),
        description=_with_code(operation.get("description", "")),
        who=schema["components"]["securitySchemes"][scheme]["description"],
        parameters=[
            _field(schema, parameter["name"], parameter["schema"], parameter["required"])
            for parameter in operation["parameters"]
            if parameter["in"] == "query"
        ],
        body=_fields(schema, _content(operation.get("requestBody", {}))),
        answers=[_answer(schema, status, answer) for status, answer in operation["responses"].items()],
    )


def _answer(schema: Schema, status: int, answer: Schema) -> Field:
    """A success's description is only its status in words."""
    meaning = {"description": answer["description"]} if status >= 400 else {}
    return _field(schema, str(status), _content(answer) | meaning)


def _content(message: Schema) -> Schema:
    return next(iter(message["content"].values()))["schema"] if "content" in message else {}


def _resolve(schema: Schema, part: Schema) -> Schema:
    return schema["components"]["schemas"][_referred(part)] if "$ref" in part else part


def _referred(part: Schema) -> str:
    return str(part["$ref"].rpartition("/")[2])


def _fields(schema: Schema, part: Schema) -> list[Field]:
    part = _resolve(schema, part)
    required = part.get("required", [])
    return [_field(schema, name, each, name in required) for name, each in part.get("properties", {}).items()]


def _field(schema: Schema, name: str, part: Schema, required: bool = False) -> Field:
    kind, shape = _kind(schema, part)
    default = f" Default: `{part['default']}`." if part.get("default") else ""
    return Field(name, kind, shape, required, _with_code(part.get("description", "") + default))


def _kind(schema: Schema, part: Schema) -> tuple[str, str]:
    """A type in words, and the name of the object in it."""
    if choices := part.get("anyOf") or part.get("allOf"):
        kinds = [_kind(schema, choice) for choice in choices]
        return " or ".join(kind for kind, _ in kinds), kinds[0][1]
    if "items" in part:
        kind, shape = _kind(schema, part["items"])
        return f"list of {kind}", shape
    if values := _resolve(schema, part).get("enum"):
        return " | ".join(map(str, values)), ""
    if "$ref" in part:
        return _readable(_referred(part)), _referred(part)
    return part.get("format") or part.get("type", "no content"), ""


def _readable(name: str) -> str:
    """Pydantic spells Page[Item] as Page_Item_."""
    return name.strip("_").replace("_", " of ")


def _with_code(text: str) -> SafeString:
    pieces = escape(text).split("`")
    return mark_safe("".join(f"<code>{piece}</code>" if place % 2 else piece for place, piece in enumerate(pieces)))
