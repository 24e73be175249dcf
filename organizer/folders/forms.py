from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from organizer.folders.limits import FolderError
from organizer.folders.tree import Tree
from organizer.models.folders import LONGEST_NAME


def _note_field(help_text: str) -> forms.CharField:
    return forms.CharField(required=False, widget=forms.Textarea({"rows": 5, "dir": "auto"}), help_text=help_text)


class FolderForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    note = _note_field("It opens the folder’s briefing.")


class NoteForm(forms.Form):
    note = _note_field("Only you see it, here and in the briefings that you export.")


class FilingForm(NoteForm):
    folder = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    new_folder = forms.CharField(max_length=LONGEST_NAME, required=False)

    field_order = ["folder", "new_folder", "note"]

    def __init__(self, *args: Any, tree: Tree, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(node.id, node.full_name) for node in tree.root.descendants]
        self.fields["folder"].choices = [("", "Top level"), *choices]  # type: ignore[attr-defined]
        if choices:
            self.fields["new_folder"].help_text = "Optional. It is made inside the folder above."
        else:
            self.fields["folder"].widget = forms.HiddenInput()

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["folder"] or self.cleaned_data["new_folder"]):
            self.add_error("new_folder", "Choose a folder, or name a new one.")


@contextmanager
def refusals_shown_in(form: forms.Form) -> Iterator[None]:
    """The form comes back with the reason, and with what was typed."""
    try:
        yield
    except FolderError as error:
        form.add_error(None, str(error))
