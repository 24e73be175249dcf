"""Carries out each sent form once. A double click or a reload gets the first answer again, from any web process."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils import timezone

from organizer.models import Submission
from organizer.web.middleware import Handler
from organizer.web.parameters import is_fragment_request, previous_page
from organizer.web.sent_forms import SentForm

logger = logging.getLogger(__name__)

# Without script, a press after Back looks just like a second click, and only the time between them tells.
DOUBLE_CLICK = timedelta(seconds=5)
# After this a form whose process died can be sent again.
LEASE = timedelta(minutes=10)
SECONDS_TO_WAIT = 60
SECONDS_BETWEEN_LOOKS = 0.05


def submit_once(get_response: Handler) -> Handler:
    """It comes before the session's middleware, since the answer's cookies are part of what a repeat needs."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_form(request):
            return get_response(request)
        form, deadline = SentForm(request), time.monotonic() + SECONDS_TO_WAIT
        Submission.objects.filter(expires_at__lte=timezone.now()).delete()
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(
                digest=form.digest, defaults={"expires_at": timezone.now() + LEASE}
            )
            if is_first:
                return _carry_out(form, request, get_response)
            if submission.answer:
                return form.decrypt_answer(submission.answer) or get_response(request)
            time.sleep(SECONDS_BETWEEN_LOOKS)
        return HttpResponse(render_to_string("web/still_working.html", {"back": previous_page(request)}), status=409)

    return middleware


def _is_form(request: HttpRequest) -> bool:
    """htmx's buttons are left out: each sets a state, and they share one token for as long as their page is open."""
    if request.method != "POST" or is_fragment_request(request):
        return False
    route = is_valid_path(request.path_info)
    # The API's bodies are not read here.
    if not route or getattr(route.func, "csrf_exempt", False):
        return False
    # A program may send the CSRF cookie's shorter, unmasked value, which is the same for all that it does.
    return bool(len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH)


class _WriteDetector:
    has_written = False

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        self.has_written |= sql.lstrip()[:6].upper() in ("INSERT", "UPDATE", "DELETE")
        return execute(sql, *arguments)


def _carry_out(form: SentForm, request: HttpRequest, get_response: Handler) -> HttpResponseBase:
    """A form that failed or changed nothing is forgotten, so that sending it again tries again."""
    detector, submission = _WriteDetector(), Submission.objects.filter(digest=form.digest)
    with connection.execute_wrapper(detector):
        response = get_response(request)
    try:
        if detector.has_written and response.status_code < 400 and isinstance(response, HttpResponse):
            # Another form has come between, so pressing the earlier button again is no double click.
            Submission.objects.filter(sender=form.sender).delete()
            kept = _time_to_keep(request, response)
            sender = form.sender if kept == DOUBLE_CLICK else ""
            submission.update(answer=form.encrypt_answer(response), expires_at=timezone.now() + kept, sender=sender)
        else:
            submission.delete()
    except DatabaseError:
        # What was done is done, and its sender still has to hear of it.
        logger.exception("Could not record the answer to a form.")
    return response


def _time_to_keep(request: HttpRequest, response: HttpResponse) -> timedelta:
    if response.status_code == 200:
        # Reloading such a page sends its form again, however much later.
        return timedelta(seconds=settings.SESSION_COOKIE_AGE)
    # page.js numbers each showing of a page, so that a press after Back is a new form.
    return LEASE if "page_view" in request.POST else DOUBLE_CLICK
