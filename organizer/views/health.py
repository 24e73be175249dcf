from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from scraper.models import Source


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Source.objects.exists()
    except DatabaseError:
        return HttpResponse("failing\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
