from typing import Any

from django import forms

from clustering.engine.text.shortening import shorten
from clustering.search import QueryError, parse_query
from organizer.models import Profile


class ProfileForm(forms.ModelForm[Profile]):
    """Only the query is required, so that a search saves in one click."""

    class Meta:
        model = Profile
        fields = ["query", "name", "size", "freshness"]
        widgets = {"query": forms.TextInput()}
        labels = {"freshness": "Order"}
        help_texts = {
            "query": 'Words, "a phrase", OR, NOT, brackets, source:, lang:, before: and after:.',
            "name": "The query, if you leave this empty.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("name", "size", "freshness"):
            self.fields[name].required = False
        if self.instance.pk and self.instance.is_tracker:
            del self.fields["query"]
            self.fields["name"].required, self.fields["name"].help_text = True, ""

    def clean_query(self) -> str:
        query: str = self.cleaned_data["query"]
        try:
            parse_query(query)
        except QueryError as error:
            raise forms.ValidationError(str(error)) from error
        return query

    def clean_name(self) -> str:
        return self.cleaned_data["name"] or shorten(self.cleaned_data.get("query", ""), 100)

    def clean_size(self) -> int:
        size: int | None = self.cleaned_data["size"]
        return self.instance.size if size is None else size

    def clean_freshness(self) -> str:
        return self.cleaned_data["freshness"] or self.instance.freshness
