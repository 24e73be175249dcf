"""What a user's folders may hold, and the error that says so."""

from organizer.models.folders import LONGEST_NAME, LONGEST_NOTE

DEEPEST = 12
MOST_FOLDERS = 500
MOST_ITEMS_IN_FOLDER = 2_000
MOST_ITEMS = 20_000


class FolderError(ValueError):
    """A refusal, in words for the user. Nothing was changed."""


def clean_name(name: str) -> str:
    name = " ".join(name.replace("\0", "").split())
    if not name:
        raise FolderError("A folder needs a name.")
    if len(name) > LONGEST_NAME:
        raise FolderError(f"A folder’s name can have {LONGEST_NAME} characters; this one has {len(name):,}.")
    return name


def clean_note(note: str) -> str:
    note = "\n".join(note.replace("\0", "").strip().splitlines())
    if len(note) > LONGEST_NOTE:
        raise FolderError(f"A note can have {LONGEST_NOTE:,} characters; this one would have {len(note):,}.")
    return note


def join_notes(first: str, second: str) -> str:
    """For a thing filed twice in one folder: neither note is lost, and neither is repeated."""
    if f"\n\n{second}\n\n" in f"\n\n{first}\n\n":
        return first
    return clean_note(f"{first}\n\n{second}")
