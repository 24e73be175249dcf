from typing import Any, NamedTuple

from django import forms
from django.conf.locale import LANG_INFO
from django.db.models import QuerySet

from clustering.database.prepared import prepared
from organizer.reading.filters import Filters
from organizer.reading.outlets import current_coverage
from scraper.models import Source

PERIOD_NAMES = {"": "Now", "day": "Past 24 hours", "week": "Past week", "month": "Past month", "all": "All time"}


class Menu(NamedTuple):
    name: str
    chosen: str
    options: tuple[tuple[str, str], ...]


class FilterForm(forms.Form):
    """The menus offer what is current, yet any value is taken, so that a bookmark keeps working."""

    period = forms.ChoiceField(required=False, choices=PERIOD_NAMES)
    category = forms.CharField(required=False, max_length=200)
    source = forms.CharField(required=False, max_length=200)
    language = forms.CharField(required=False, max_length=200)
    unread = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_valid()
        self.filters = Filters(**self.cleaned_data)

    def menus(self) -> list[Menu]:
        """The filters to show: those that are in use, or have more than one choice."""
        menus = [Menu("period", self.filters.period, tuple(PERIOD_NAMES.items()))]
        for name, (everything, options) in _current_options().items():
            chosen = getattr(self.filters, name)
            if chosen or len(options) > 1:
                options = options | ({chosen: chosen} if chosen and chosen not in options else {})
                by_label = sorted(options.items(), key=lambda option: option[1].casefold())
                menus.append(Menu(name, chosen, (("", everything), *by_label)))
        return menus


def _current_options() -> dict[str, tuple[str, dict[str, str]]]:
    outlets, languages = current_coverage()
    categories = [category for (category,) in _categories()]
    return {
        "category": ("All categories", {category: category[:1].upper() + category[1:] for category in categories}),
        "source": ("All sources", {outlet: outlet for outlet in outlets}),
        "language": ("All languages", {code: _language_name(code) for code in languages}),
    }


@prepared
def _categories() -> QuerySet[Any]:
    return Source.objects.exclude(category="").values_list("category").distinct()


def _language_name(code: str) -> str:
    name = str(LANG_INFO[code].get("name", code)) if code in LANG_INFO else code
    # Django names Chinese only by its scripts.
    return "Chinese" if code == "zh" else name
