"""The form through which the admin and the API add and change a source."""

import zoneinfo

from django import forms
from django.core.exceptions import ValidationError

from scraper.models import Source
from scraper.parsing.items import ReadError
from scraper.parsing.languages import language_code
from scraper.parsing.typed_addresses import tidy_address
from scraper.sources.addresses import find_source
from scraper.sources.editing import reset_fetch_state
lazy from scraper.parsing.front_pages.reader import check_url_pattern
lazy from scraper.parsing.html import check_selector

RULES = ["link_selector", "body_selector", "drop_selector", "include_pattern", "exclude_pattern", "time_zone"]


def _time_zones() -> list[tuple[str, str]]:
    return [("", "UTC"), *((name, name) for name in sorted(zoneinfo.available_timezones()) if "/" in name)]


class SourceForm(forms.ModelForm[Source]):
    time_zone = forms.ChoiceField(choices=_time_zones, required=False, help_text="For dates that name no zone.")

    class Meta:
        model = Source
        fields = ["url", "name", "category", "language", "full_text", "active", *RULES]
        widgets = {"url": forms.TextInput(attrs={"class": "vURLField"})}
        help_texts = {
            "url": "A news site's home page or section page, a feed or a sitemap.",
            "name": "Leave it empty to use the source's own title.",
            "language": "A code such as en or de. Leave it empty to use what the source states.",
            "full_text": "When this is off, nothing but the address and its host's robots.txt is fetched.",
            "link_selector": "A CSS selector such as <code>main h2 a</code>. With one, feeds are not looked for.",
            "body_selector": "A CSS selector such as <code>div.story-body</code>.",
            "drop_selector": "A CSS selector such as <code>.promo, .related</code>.",
            "include_pattern": "A regular expression that a link must contain, such as <code>/news/</code>.",
            "exclude_pattern": "One that it must not contain, such as <code>/sport/|/video/</code>.",
        }

    def clean_url(self) -> str:
        address = tidy_address(self.cleaned_data["url"])
        known = find_source(address) if address != self.instance.url else None
        if known and known != self.instance:
            paused = "" if known.active else " It is paused; resume it to have it fetched."
            raise ValidationError(f"A source with this address already exists: {known}.{paused}")
        return address

    def clean_language(self) -> str:
        typed = self.cleaned_data["language"]
        if typed and not language_code(typed):
            raise ValidationError("Enter a language code such as en or de.")
        return language_code(typed)

    def clean(self) -> None:
        super().clean()
        for name, value in list(self.cleaned_data.items()):
            try:
                if value and name.endswith("_selector"):
                    check_selector(value)
                elif value and name.endswith("_pattern"):
                    check_url_pattern(value)
            except ReadError as error:
                self.add_error(name, str(error))

    def save(self, commit: bool = True) -> Source:
        if {"url", "full_text", *RULES} & set(self.changed_data):
            reset_fetch_state(self.instance)
        return super().save(commit)
