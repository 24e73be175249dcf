from django import forms

from scraper.models import Source
from scraper.sources import tidy_address


class SourceForm(forms.ModelForm[Source]):
    url = forms.CharField(label="Address", widget=forms.TextInput(attrs={"class": "vURLField"}))

    class Meta:
        model = Source
        fields = ["url", "name", "category", "language", "full_text", "active"]

    def clean_url(self) -> str:
        return tidy_address(self.cleaned_data["url"])
