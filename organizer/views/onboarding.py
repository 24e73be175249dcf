from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from organizer.forms.accounts import NewAccountForm
from organizer.forms.sources import ChooseSourcesForm
from organizer.onboarding.first_run import is_setup_token, spend_setup_token
from organizer.views.parameters import submitted
from organizer.views.sign_in import welcome


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "onboarding/spent_link.html", status=404)
    account = NewAccountForm(submitted(request))
    sources = ChooseSourcesForm(submitted(request))
    if account.is_valid() and sources.is_valid():
        account.instance.is_staff = account.instance.is_superuser = True
        administrator = account.save(commit=False)
        with transaction.atomic():
            if sources.save() and spend_setup_token():
                administrator.save()
                return welcome(request, administrator)
            transaction.set_rollback(True)
    return render(request, "onboarding/setup.html", {"account": account, "sources": sources})


@permission_required("scraper.add_source", raise_exception=True)
def choose_sources(request: HttpRequest) -> HttpResponse:
    sources = ChooseSourcesForm(submitted(request))
    if sources.is_valid() and sources.has_changed() and sources.save():
        messages.success(request, "Added. The first stories should be here within a minute.")
        return redirect("top")
    return render(request, "onboarding/choose_sources.html", {"sources": sources})
