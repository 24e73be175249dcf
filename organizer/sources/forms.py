from itertools import groupby
from operator import attrgetter
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from organizer.sources.starter_sources import StarterSource, load_starter_sources
from scraper.models import Source
from scraper.parsing.typed_addresses import tidy_address
from scraper.sources.addresses import find_source, known_addresses
from scraper.sources.editing import add_again, add_source
from scraper.sources.states import explain_waits


class ChooseSourcesForm(forms.Form):
    starters = forms.MultipleChoiceField(required=False)
    own_url = forms.CharField(
        label="Or the address of any feed or news site",
        required=False,
        widget=forms.TextInput(attrs={"inputmode": "url", "placeholder": "https://"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        added = known_addresses()
        self._chosen: list[Source] = []
        self._notes: list[str] = []
        self.offered = [starter for starter in load_starter_sources() if starter.url not in added]
        self.fields["starters"].choices = [(starter.url, starter.name) for starter in self.offered]  # type: ignore[attr-defined]

    def categories(self) -> list[tuple[str, list[StarterSource]]]:
        category = attrgetter("category")
        return [(name, list(group)) for name, group in groupby(sorted(self.offered, key=category), category)]

    def languages(self) -> list[str]:
        return list(dict.fromkeys(starter.language for starter in self.offered))

    def save(self) -> bool:
        """False, with the error on the form and nothing added, when the typed address is refused."""
        if self.cleaned_data["own_url"]:
            try:
                address = tidy_address(self.cleaned_data["own_url"])
            except ValidationError as error:
                self.add_error("own_url", error.messages)
                return False
            if known := find_source(address):
                self._notes.append(add_again(known))
            self._chosen.append(known or add_source(address))
        for starter in self.offered:
            if starter.url in self.cleaned_data["starters"]:
                self._chosen.append(
                    add_source(starter.url, name=starter.name, category=starter.category, language=starter.language)
                )
        return True

    def outcome(self) -> str:
        """What `save` did, in words."""
        waits = explain_waits(Source.objects.filter(pk__in=[source.pk for source in self._chosen]))
        if len(self._chosen) == len(self._notes):
            return " ".join([*self._notes, waits]).strip()
        return " ".join(["Added.", waits or "The first stories should be here within a minute.", *self._notes])
