"""Puts the routes together. The gateway resolves addresses against this module."""

from typing import Any

import orjson
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import path, reverse
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.renderers import BaseRenderer

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.search import QueryError
from organizer.api.access import ANY_USER
from organizer.api.error_schema import list_errors
from organizer.api.errors import explain_errors
from organizer.folders.limits import FolderError
from organizer.trackers.editing import TrackerError

# In the order of the reference.
FEATURES = [
    "stories",
    "reading",
    "topics",
    "search",
    "profiles",
    "trackers",
    "alerts",
    "folders",
    "briefings",
    "corrections",
    "sources",
]
# The product's own exceptions whose message is written for the user.
STATUSES: dict[type[Exception], int] = {
    PermissionDenied: 403,
    ConflictError: 409,
    CorrectionError: 422,
    FolderError: 422,
    QueryError: 422,
    TrackerError: 422,
}


class Renderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        list_errors(schema)
        return schema

    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return reverse("api_root")


api = Api(title="Event Organizer", version="1", auth=ANY_USER, renderer=Renderer(), openapi_url=None)
explain_errors(api, STATUSES)
for feature in FEATURES:
    api.add_router("", f"organizer.{feature}.api.router")

urlpatterns = [path("", api.urls)]
