from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from organizer.briefings.gathering import brief_folder, brief_profile
from organizer.briefings.responses import briefing_response
from organizer.folders.access import own_folder
from organizer.folders.limits import FolderError
from organizer.profiles.access import own_profile
from organizer.web.access import SignedInRequest


def of_folder(request: SignedInRequest, folder_id: int, extension: str) -> HttpResponse:
    folder = own_folder(request.user, folder_id)
    try:
        return briefing_response(request, brief_folder(folder), extension)
    except FolderError as error:
        messages.error(request, str(error))
        return redirect(folder)


def of_profile(request: SignedInRequest, profile_id: int, extension: str) -> HttpResponse:
    return briefing_response(request, brief_profile(own_profile(request.user, profile_id)), extension)
