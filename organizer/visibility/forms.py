from django import forms

from clustering.search import QueryError
from organizer.models import Mute
from organizer.visibility.mutes import as_phrase
from scraper.models import Outlet, Story

MOST_MUTES = 500
RECENT_STORIES = 2000


class MuteForm(forms.ModelForm[Mute]):
    class Meta:
        model = Mute
        fields = ["text", "kind"]
        labels = {"text": "Word, phrase or source’s name"}

    def clean(self) -> None:
        text, kind = self.cleaned_data.get("text"), self.cleaned_data.get("kind")
        if self.instance.user.mutes.count() >= MOST_MUTES:
            raise forms.ValidationError(f"You can mute {MOST_MUTES} things at most. Unmute some first.")
        if text and kind == Mute.Kind.WORD:
            try:
                as_phrase(text)
            except QueryError:
                self.add_error("text", "Type at least one letter or digit.")
        elif text and kind == Mute.Kind.OUTLET:
            if spelled := _spell_outlet(text):
                self.cleaned_data["text"] = spelled
            else:
                self.add_error("text", f"No story is from “{text}”. Type the name as it stands under a headline.")


def _spell_outlet(typed: str) -> str | None:
    """The name as stories carry it. Any case will do for an outlet that is scraped, or has a recent story."""
    if Story.objects.filter(outlet=typed).exists():
        return typed
    recent = Story.objects.order_by("-pk").values_list("outlet", flat=True)[:RECENT_STORIES]
    names = [*recent, *Outlet.objects.values_list("name", flat=True)]
    return next((name for name in names if name.casefold() == typed.casefold()), None)
