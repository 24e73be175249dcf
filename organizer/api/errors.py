"""Every refusal has one shape: a sentence in `detail`, and in `errors` each field that is at fault."""

import logging
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from django.conf import settings
from django.core import exceptions
from django.core.signals import got_request_exception
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from scraper.database.outages import is_outage

logger = logging.getLogger(__name__)


def explain_errors(api: NinjaAPI, statuses: Mapping[type[Exception], int]) -> None:
    """An exception in `statuses` is answered with that status and its own message."""
    api.add_exception_handler(HttpError, _refused)  # type: ignore[arg-type]
    api.add_exception_handler(Http404, _not_found)  # type: ignore[arg-type]
    api.add_exception_handler(ValidationError, _malformed)  # type: ignore[arg-type]
    api.add_exception_handler(exceptions.ValidationError, _invalid)  # type: ignore[arg-type]
    api.add_exception_handler(exceptions.RequestDataTooBig, _too_large)  # type: ignore[arg-type]
    api.add_exception_handler(exceptions.TooManyFieldsSent, _too_many_parameters)  # type: ignore[arg-type]
    api.add_exception_handler(Exception, _failed)  # type: ignore[arg-type]
    for kind, status in statuses.items():
        api.add_exception_handler(kind, partial(_with_status, status=status))


def _with_status(request: HttpRequest, error: object, status: int) -> HttpResponse:
    return JsonResponse({"detail": str(error)}, status=status)


def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = f": {error.__cause__}" if error.__cause__ else ""
    headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
    return JsonResponse({"detail": f"{error}{cause}"}, status=error.status_code, headers=headers)


def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _with_status(request, str(error) or "Not found.", 404)


def _too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    return _with_status(request, f"The body is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes.", 413)


def _too_many_parameters(request: HttpRequest, error: Exception) -> HttpResponse:
    return _with_status(request, f"The address has over {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} parameters.", 400)


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("Could not answer %s %s.", request.method, request.path, exc_info=error)
    if is_outage(error):
        detail = "The database is busy, full or away. Try again shortly."
        return JsonResponse({"detail": detail}, status=503, headers={"Retry-After": "5"})
    got_request_exception.send(sender=None, request=request)
    return _with_status(request, "Something went wrong on this server. Its log says what.", 500)


def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _faults(
        (".".join(str(part) for part in fault["loc"][1:] if part != "body") or "body", _in_plain_words(fault))
        for fault in error.errors
    )


def _in_plain_words(fault: dict[str, Any]) -> str:
    return "Send a JSON object." if fault["type"] == "model_type" else str(fault["msg"]).removeprefix("Value error, ")


def _invalid(request: HttpRequest, error: exceptions.ValidationError) -> HttpResponse:
    if not hasattr(error, "error_dict") or set(error.error_dict) == {exceptions.NON_FIELD_ERRORS}:
        return _with_status(request, " ".join(error.messages), 422)
    return _faults((field, " ".join(messages)) for field, messages in error.message_dict.items())


def _faults(faults: Iterable[tuple[str, str]]) -> HttpResponse:
    errors = [{"field": field, "message": message} for field, message in faults]
    return JsonResponse({"detail": "{field}: {message}".format(**errors[0]), "errors": errors}, status=422)
