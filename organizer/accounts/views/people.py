"""Where administrators invite people and give them roles."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from organizer.accounts.credentials import what_ended
from organizer.accounts.forms import InvitationForm, RoleForm
from organizer.accounts.invitations import invite, open_invitations
from organizer.accounts.passwords import reset_path
from organizer.accounts.roles import role_of, set_role
from organizer.web.access import administrators_only
from organizer.web.addresses import absolute_url
from organizer.web.paging import page_links
from organizer.web.parameters import submitted

PEOPLE_A_PAGE = 100


@never_cache
@administrators_only
def people(request: HttpRequest) -> HttpResponse:
    form, link = InvitationForm(submitted(request)), None
    if form.is_valid():
        link = absolute_url(reverse("invitation", args=[invite(**form.cleaned_data)]), request)
        form = InvitationForm()
    users = User.objects.prefetch_related("groups").order_by(Lower("username"))
    page = Paginator(users, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "link": link,
        "people": [(user, role_of(user)) for user in page],
        "invitations": open_invitations(),
    }
    return render(request, "accounts/people.html", context | page_links(page.number, page.has_next()))


@never_cache
@administrators_only
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    wants_link = "reset" in request.POST
    form = RoleForm(
        None if wants_link else submitted(request), initial={"role": role_of(user), "active": user.is_active}
    )
    if form.is_valid():
        is_being_barred = user.is_active and not form.cleaned_data["active"]
        try:
            set_role(user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Saved {user}. {what_ended('Their')}" if is_being_barred else f"Saved {user}.")
            return redirect("people" if request.user != user else "top")
    link = absolute_url(reset_path(user), request) if wants_link else None
    return render(request, "accounts/person.html", {"person": user, "form": form, "link": link})


@require_POST
@administrators_only
def withdraw(request: HttpRequest, invitation_id: int) -> HttpResponse:
    get_object_or_404(open_invitations(), pk=invitation_id).delete()
    return redirect("people")
