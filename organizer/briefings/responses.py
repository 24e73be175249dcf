"""A briefing as an HTTP response, for the pages and the API alike."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from organizer.briefings.as_csv import render_csv
from organizer.briefings.as_html import CONTENT_SECURITY_POLICY, render_html
from organizer.briefings.as_markdown import render_markdown
from organizer.briefings.content import Briefing

MEDIA_TYPES = {"html": "text/html", "md": "text/markdown", "csv": "text/csv"}


def briefing_response(request: HttpRequest, briefing: Briefing, extension: str) -> HttpResponse:
    """HTML opens in the browser, to be printed or copied. The others are downloads."""
    site = request.build_absolute_uri("/").removesuffix("/")
    match extension:
        case "html":
            body = render_html(briefing, site)
        case "md":
            body = render_markdown(briefing, site)
        case "csv":
            body = render_csv(briefing)
        case _:
            raise Http404
    name = slugify(briefing.title, allow_unicode=True)[:60] or "briefing"
    filename = f"{name}-{timezone.localdate(briefing.made_at)}.{extension}"
    headers = {
        "Content-Type": f"{MEDIA_TYPES[extension]}; charset=utf-8",
        "Content-Disposition": content_disposition_header(extension != "html", filename),
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    }
    return HttpResponse(body, headers=headers)
