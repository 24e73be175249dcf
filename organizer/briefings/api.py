from typing import Literal

from django.http import HttpResponse
from django.utils import timezone
from ninja import Router

from organizer.accounts.preferences import preferences_of
from organizer.briefings.gathering import brief_folder, brief_profile
from organizer.briefings.responses import MEDIA_TYPES, briefing_response
from organizer.folders.access import own_folder
from organizer.profiles.access import own_profile
from organizer.web.access import SignedInRequest

router = Router()

Format = Literal["md", "html", "csv"]
AS_DOCUMENT = {"responses": {200: {"content": {kind: {"schema": {"type": "string"}} for kind in MEDIA_TYPES.values()}}}}


@router.get("/folders/{int:folder_id}/briefing", tags=["Folders"], openapi_extra=AS_DOCUMENT)
def brief_on_folder(request: SignedInRequest, folder_id: int, format: Format = "md") -> HttpResponse:
    """A cited briefing as Markdown, HTML or CSV."""
    with timezone.override(preferences_of(request.user).zone):
        return briefing_response(request, brief_folder(own_folder(request.user, folder_id)), format)


@router.get("/profiles/{int:profile_id}/briefing", tags=["Profiles"], openapi_extra=AS_DOCUMENT)
def brief_on_profile(request: SignedInRequest, profile_id: int, format: Format = "md") -> HttpResponse:
    """A cited briefing as Markdown, HTML or CSV."""
    with timezone.override(preferences_of(request.user).zone):
        return briefing_response(request, brief_profile(own_profile(request.user, profile_id)), format)
