from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from organizer.sources.forms import ChooseSourcesForm
from organizer.web.parameters import submitted


@permission_required("scraper.add_source", raise_exception=True)
def choose_sources(request: HttpRequest) -> HttpResponse:
    sources = ChooseSourcesForm(submitted(request))
    if sources.is_valid() and sources.has_changed() and sources.save():
        messages.success(request, sources.outcome())
        return redirect("top")
    return render(request, "sources/choose_sources.html", {"sources": sources})
