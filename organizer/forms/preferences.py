from django import forms

from clustering.search import QueryError
from organizer.models import Mute, Preferences
from organizer.reading.mutes import as_phrase
from organizer.reading.outlets import spell_outlet
from organizer.reading.preferences import zone_names

MOST_MUTES = 500


def _zone_choices() -> list[tuple[str, str]]:
    return [("", "Take it from this browser"), *((name, name.replace("_", " ")) for name in sorted(zone_names()))]


class PreferencesForm(forms.ModelForm[Preferences]):
    time_zone = forms.ChoiceField(choices=_zone_choices, required=False)

    class Meta:
        model = Preferences
        fields = ["time_zone", "theme", "shortcuts"]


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
            if spelled := spell_outlet(text):
                self.cleaned_data["text"] = spelled
            else:
                self.add_error("text", f"No story is from “{text}”. Type the name as it stands under a headline.")
