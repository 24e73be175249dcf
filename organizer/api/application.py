"""Puts the routes together. The gateway resolves addresses against this module."""

from typing import Any

import orjson
from django.http import HttpRequest
from django.urls import path, reverse
from ninja import NinjaAPI
from ninja.operation import Operation
from ninja.renderers import BaseRenderer

from organizer.api.access import ANY_USER
from organizer.api.errors import explain_errors
from organizer.api.routes import (
    alerts,
    clusters,
    corrections,
    folders,
    profiles,
    search,
    sources,
    stories,
    topics,
    tracking,
)


class Renderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return reverse("api_root")


api = Api(title="Event Organizer", version="1", auth=ANY_USER, renderer=Renderer(), openapi_url=None)
explain_errors(api)
for module in (stories, clusters, topics, search, profiles, tracking, alerts, folders, corrections, sources):
    api.add_router("", module.router)

urlpatterns = [path("", api.urls)]
