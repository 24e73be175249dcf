"""Adds to the OpenAPI schema the refusals that each route can answer with."""

from typing import Any

from pydantic import BaseModel, Field

from organizer.api.access import ADMINISTRATORS, EDITORS

MEANINGS = {
    400: "The body or the query cannot be parsed.",
    401: "There is no valid token.",
    403: "The token's user lacks the role.",
    404: "Something that the request names does not exist, or is someone else's.",
    409: "The present state does not allow it, as when another editor's correction came first.",
    413: "The body is too large.",
    422: "A value is wrong, or a limit is reached.",
    500: "Something went wrong on the server.",
    503: "The database is busy, full or away. Try again after `Retry-After` seconds.",
}
# The `openapi_extra` of a route that can answer 409, which unlike the others does not follow from its inputs.
MAY_CONFLICT: dict[str, Any] = {"responses": {409: {}}}
SCHEMES_WITH_ROLES = {type(EDITORS).__name__, type(ADMINISTRATORS).__name__}


class Fault(BaseModel):
    field: str
    message: str


class Refusal(BaseModel):
    detail: str = Field(description="What is wrong, in a sentence.")
    errors: list[Fault] = Field(default=[], description="Present when particular fields are at fault.")


def list_errors(schema: dict[str, Any]) -> None:
    refusal = Refusal.model_json_schema(ref_template="#/components/schemas/{model}")
    schema["components"]["schemas"] |= refusal.pop("$defs") | {"Refusal": refusal}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in schema["paths"].values():
        for method, operation in operations.items():
            answers = operation["responses"]
            for status in _statuses(method, operation):
                answers[status] = {"description": MEANINGS[status], "content": content}
            operation["responses"] = dict(sorted(answers.items()))


def _statuses(method: str, operation: dict[str, Any]) -> list[int]:
    has_body = "requestBody" in operation
    has_values = has_body or any(parameter["in"] == "query" for parameter in operation["parameters"])
    applies = {
        400: has_values,
        403: bool(SCHEMES_WITH_ROLES & operation["security"][0].keys()),
        404: has_body or bool(operation["parameters"]),
        409: 409 in operation["responses"],
        413: has_body,
        422: has_values or method != "get",
    }
    return [status for status in MEANINGS if applies.get(status, True)]
