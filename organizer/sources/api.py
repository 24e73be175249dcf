from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from organizer.api.access import ADMINISTRATORS
from organizer.api.error_schema import MAY_CONFLICT
from organizer.api.inputs import Body, Text, filled_form
from organizer.api.paging import Page, Paging, take_rows
from scraper.models import Source
from scraper.parsing.urls import without_credentials
from scraper.sources.editing import fetch_soon
from scraper.sources.forms import SourceForm
from scraper.sources.removal import remove_source
from scraper.sources.states import with_state

router = Router(tags=["Sources"], auth=ADMINISTRATORS)


class SourceSettings(BaseModel):
    url: Text = Field("", description="A news site, feed or sitemap. A password in it is never shown again.")
    name: Text = ""
    category: Text = ""
    language: Text = ""
    full_text: bool = Field(True, description="Whether each article is fetched.")
    active: bool = True
    time_zone: Text = Field("", description="For dates that name no zone.")
    link_selector: Text = ""
    body_selector: Text = ""
    drop_selector: Text = ""
    include_pattern: Text = ""
    exclude_pattern: Text = ""


class SourceChange(SourceSettings, Body):
    pass


class SourceDetail(SourceSettings):
    id: int
    state: Literal["failing", "silent", "new", "working", "paused"]
    last_success_at: datetime | None
    last_error: str
    next_fetch_at: datetime
    stories_per_day: float
    full_text_share: float | None


@router.get("/sources", response=Page[SourceDetail])
def list_sources(request: HttpRequest, paging: Query[Paging]) -> Page[SourceDetail]:
    page, following = take_rows(request, with_state(Source.objects.all()), paging, "id")
    return Page[SourceDetail](items=[_describe(source) for source in page], next=following)


@router.post("/sources", response={201: SourceDetail})
def add_source(request: HttpRequest, body: SourceChange) -> SourceDetail:
    """Only `url` is required."""
    return read_source(request, filled_form(SourceForm, Source(), body.given()).save().pk)


@router.get("/sources/{int:source_id}", response=SourceDetail)
def read_source(request: HttpRequest, source_id: int) -> SourceDetail:
    return _describe(get_object_or_404(with_state(Source.objects.all()), pk=source_id))


@router.patch("/sources/{int:source_id}", response=SourceDetail)
def change_source(request: HttpRequest, source_id: int, body: SourceChange) -> SourceDetail:
    """Fields that are left out stay as they are. `active` pauses and resumes it."""
    source, values = get_object_or_404(Source, pk=source_id), body.given()
    if values.get("url") == without_credentials(source.url):
        # The client sent back the address that it was shown, without the password. The stored one is kept.
        del values["url"]
    return read_source(request, filled_form(SourceForm, source, values).save().pk)


@router.delete("/sources/{int:source_id}", response={204: None})
def delete_source(request: HttpRequest, source_id: int, with_stories: bool = False) -> None:
    """Its stories stay, unless you ask otherwise."""
    remove_source(get_object_or_404(Source, pk=source_id), with_stories=with_stories)


@router.post("/sources/{int:source_id}/fetch", response={202: SourceDetail}, openapi_extra=MAY_CONFLICT)
def fetch_source(request: HttpRequest, source_id: int) -> SourceDetail:
    """Make a source due now. If its host has asked to wait, `next_fetch_at` says until when."""
    if not fetch_soon(Source.objects.filter(pk=get_object_or_404(Source, pk=source_id).pk)):
        raise HttpError(409, "The source is paused. Set `active` to have it fetched.")
    return read_source(request, source_id)


def _describe(source: Any) -> SourceDetail:
    described = SourceDetail.model_validate(source, from_attributes=True)
    described.url = without_credentials(source.url)
    described.next_fetch_at = source.due_at
    return described
