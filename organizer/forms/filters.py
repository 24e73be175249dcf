from collections import Counter
from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from django.core.cache import cache

from organizer.reading.filters import Filters
from scraper.models import Source, Story

STORIES_SAMPLED = 2000
OUTLETS_OFFERED = 200
PERIOD_NAMES = {"": "Now", "day": "Past 24 hours", "week": "Past week", "month": "Past month", "all": "All time"}


class FilterForm(forms.Form):
    """The menus offer what is current, yet any value is taken, so that a bookmark keeps working."""

    period = forms.ChoiceField(required=False, choices=PERIOD_NAMES)
    category = forms.CharField(required=False)
    source = forms.CharField(required=False)
    language = forms.CharField(required=False)
    unread = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_valid()
        self.filters = Filters(**self.cleaned_data)

    def menus(self) -> list[tuple[str, str, list[tuple[str, str]]]]:
        """The name, chosen value and options of each menu that has more than one thing to offer."""
        menus = [("period", self.filters.period, list(PERIOD_NAMES.items()))]
        for name, (everything, options) in _current_options().items():
            chosen = getattr(self.filters, name)
            if chosen or len(options) > 1:
                options = options | ({chosen: chosen} if chosen and chosen not in options else {})
                menus.append((name, chosen, [("", everything), *sorted(options.items(), key=lambda o: o[1].lower())]))
        return menus


def _current_options() -> dict[str, tuple[str, dict[str, str]]]:
    sample = cache.get("recent-stories")
    if sample is None:
        sample = Counter(Story.objects.order_by("-pk").values_list("outlet", "language")[:STORIES_SAMPLED])
        # A young archive changes quickly, and costs little to read again.
        if sample.total() == STORIES_SAMPLED:
            cache.set("recent-stories", sample, 60)
    outlets = list(dict.fromkeys(outlet for (outlet, _), _ in sample.most_common() if outlet))[:OUTLETS_OFFERED]
    categories = Source.objects.exclude(category="").values_list("category", flat=True).distinct()
    return {
        "category": ("All categories", {category: category[:1].upper() + category[1:] for category in categories}),
        "source": ("All sources", {outlet: outlet for outlet in outlets}),
        "language": ("All languages", {code: _language_name(code) for _, code in sample if code}),
    }


def _language_name(code: str) -> str:
    return str(LANG_INFO[code].get("name", code)) if code in LANG_INFO else code
