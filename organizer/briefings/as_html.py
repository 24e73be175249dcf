"""A briefing as one HTML document. Its styles are attributes, since mail programs drop style sheets."""

from django.template.loader import render_to_string

from organizer.briefings.citing import byline_of, cite_sections
from organizer.briefings.content import Briefing

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)


def render_html(briefing: Briefing, site: str = "") -> str:
    """With `site`, such as https://news.example.org, each cluster links to its page. Dates are in the current zone."""
    context = {"briefing": briefing, "byline": byline_of(briefing), "sections": cite_sections(briefing, site)}
    return render_to_string("briefings/briefing.html", context)
