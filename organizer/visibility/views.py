from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from organizer.models import Mute
from organizer.visibility.forms import MuteForm
from organizer.web.access import SignedInRequest
from organizer.web.parameters import submitted


def mutes(request: SignedInRequest) -> HttpResponse:
    form = MuteForm(submitted(request), instance=Mute(user=request.user, kind=Mute.Kind.WORD))
    if form.is_valid():
        request.user.mutes.get_or_create(**form.cleaned_data)
        return _after_change(request)
    return render(request, "visibility/mutes.html", {"form": form, "mutes": request.user.mutes.all()})


@require_POST
def unmute(request: SignedInRequest, mute_id: int) -> HttpResponse:
    get_object_or_404(request.user.mutes, pk=mute_id).delete()
    return _after_change(request)


def _after_change(request: SignedInRequest) -> HttpResponse:
    """The sweep has to count each profile's waiting changes again."""
    request.user.profiles.update(counted_through=0)
    return redirect("mutes")
