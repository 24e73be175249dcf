from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from organizer.accounts.forms import NewAccountForm
from organizer.accounts.views.sign_in import welcome
from organizer.onboarding.first_run import is_setup_token, spend_setup_token
from organizer.sources.forms import ChooseSourcesForm
from organizer.web.parameters import submitted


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
