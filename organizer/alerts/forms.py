from typing import Any

from django import forms

from organizer.alerts.digest import why_no_mail
from organizer.models import Channel
from scraper.parsing.typed_addresses import tidy_address


class FeedForm(forms.ModelForm[Channel]):
    class Meta:
        model = Channel
        fields: list[str] = []


class DigestForm(forms.ModelForm[Channel]):
    class Meta:
        model = Channel
        fields = ["weekday", "hour"]
        labels = {"weekday": "How often", "hour": "At"}

    def clean(self) -> dict[str, Any] | None:
        if obstacle := why_no_mail(self.instance.profile.owner):
            raise forms.ValidationError(obstacle)
        return super().clean()


class WebhookForm(forms.ModelForm[Channel]):
    url = forms.CharField(label="Address", max_length=1900, widget=forms.TextInput({"inputmode": "url"}))

    class Meta:
        model = Channel
        fields = ["url"]

    def clean_url(self) -> str:
        try:
            return tidy_address(self.cleaned_data["url"])
        except forms.ValidationError as error:
            raise forms.ValidationError("Enter an http or https address, such as https://example.org/hook.") from error


FORMS: dict[str, type[forms.ModelForm[Channel]]] = {
    Channel.Kind.FEED: FeedForm,
    Channel.Kind.MAIL: DigestForm,
    Channel.Kind.WEBHOOK: WebhookForm,
}
