"""The Jinja environment of the pages and mails, with all that their templates may call."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma, naturaltime
from django.template import defaultfilters, defaulttags
from django.templatetags.static import static
from django.utils import timezone
from django.utils.translation import get_language_info
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound, pass_context
from jinja2.runtime import Context

from clustering.engine.text.shortening import shorten
from organizer.accounts.email_addresses import awaits_confirmation
from organizer.folders import menus
from organizer.topics.listing import subject_label, subjects_in_use
from organizer.web import charts, formats
from organizer.web.paths import path_to
from organizer.web.styles import stylesheet_url


class PageLoader(FileSystemLoader):
    """Leaves the admin's templates to Django's own engine."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        if template.startswith("admin/"):
            raise TemplateNotFound(template)
        return super().get_source(environment, template)


@pass_context
def querystring(context: Context, **changes: object) -> str:
    """The page's own query with these changes. None removes a name."""
    current = context["request"].GET
    query = defaulttags.querystring(None, current, **changes)  # type: ignore[arg-type]
    # A link needs a bare "?" only to clear a query that the page has.
    return query if current else query.removesuffix("?")


def environment(loader: FileSystemLoader, **options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "keep_trailing_newline": True}
    pages = Environment(loader=PageLoader(loader.searchpath), **options)
    pages.globals |= {
        "awaits_confirmation": awaits_confirmation,
        "chart_bars": charts.chart_bars,
        "current_zone": timezone.get_current_timezone,
        "folders_offered": menus.folders_offered,
        "querystring": querystring,
        "static": cache(static),
        "stylesheet_url": stylesheet_url,
        "subjects_in_use": subjects_in_use,
        "tree_of": menus.tree_of,
        "unfolded_nodes": menus.unfolded_nodes,
        "url": path_to,
    }
    pages.filters |= {
        "ago": formats.ago,
        "by_day": formats.by_day,
        "clock": formats.clock,
        "date": formats.date,
        "day": formats.day,
        "intcomma": intcomma,
        "language_name": lambda code: get_language_info(code)["name"],
        "linebreaksbr": defaultfilters.linebreaksbr,
        "marked": formats.marked,
        "naturaltime": naturaltime,
        "pluralize": defaultfilters.pluralize,
        "shorten": lambda text, length: shorten(str(text), length),
        "slugify": defaultfilters.slugify,
        "sparkline": charts.sparkline,
        "subject_label": subject_label,
        "urlencode": defaultfilters.urlencode,
        "web_link": formats.web_link,
    }
    return pages
