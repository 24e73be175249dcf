from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from organizer.access import SignedInRequest
from organizer.forms.preferences import MuteForm, PreferencesForm
from organizer.models import Mute
from organizer.reading.preferences import preferences_of, save_preferences
from organizer.views.parameters import submitted


def preferences(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(submitted(request), instance=preferences_of(request.user))
    if form.is_valid():
        save_preferences(request.user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("preferences")
    return render(request, "preferences/preferences.html", {"form": form})


def mutes(request: SignedInRequest) -> HttpResponse:
    form = MuteForm(submitted(request), instance=Mute(user=request.user, kind=Mute.Kind.WORD))
    if form.is_valid():
        request.user.mutes.get_or_create(**form.cleaned_data)
        return redirect("mutes")
    return render(request, "preferences/mutes.html", {"form": form, "mutes": request.user.mutes.all()})


@require_POST
def unmute(request: SignedInRequest, mute_id: int) -> HttpResponse:
    get_object_or_404(request.user.mutes, pk=mute_id).delete()
    return redirect("mutes")
