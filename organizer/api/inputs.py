"""Validates what callers send, with the same forms as the pages use, so that both refuse the same input."""

import re
from typing import Annotated, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet, TextChoices
from django.forms.models import model_to_dict
from django.http import Http404
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise ValueError("null characters and halves of surrogate pairs are not allowed")
    return text


Text = Annotated[str, AfterValidator(_storable)]
Id = Annotated[int, Field(ge=1, le=2**63 - 1)]
Ids = Annotated[list[Id], Field(max_length=2000)]


def spelled_out(choices: type[TextChoices]) -> WithJsonSchema:
    """Lists the choices in place. The schema names types without their model, so each `Kind` would replace the last."""
    return WithJsonSchema({"type": "string", "enum": choices.values})


class Body(BaseModel):
    # A misspelt field must not pass for success.
    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


def filled_form[Form: forms.ModelForm[Any]](form_class: type[Form], instance: Model, values: dict[str, Any]) -> Form:
    """The valid form that a page would post with these values changed. Raises ValidationError."""
    form = form_class(model_to_dict(instance) | values, instance=instance)
    if strays := values.keys() - form.fields.keys():
        raise ValidationError(dict.fromkeys(sorted(strays), "This field does not apply here."))
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form


def find_all[Row: Model](rows: QuerySet[Row], ids: list[int]) -> list[Row]:
    """In the order given. Raises Http404, which names the first that is missing."""
    found = rows.in_bulk(ids)
    for pk in ids:
        if pk not in found:
            raise Http404(f"There is no {rows.model._meta.verbose_name} {pk}.")
    return [found[pk] for pk in ids]
