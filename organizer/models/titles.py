"""Some stories have no title. Lists then show the opening of the text in its place."""

from django.db.models import TextField, Value
from django.db.models.functions import Coalesce, Left, NullIf

from clustering.engine.text.shortening import shorten

OPENING_LENGTH = 140


def opening_of(text_field: str) -> Left:
    """Enough of the text for `title_or_opening`. The extra character shows whether the text goes on."""
    return Left(text_field, OPENING_LENGTH + 1)


def title_or_opening(title: str, text: str) -> str:
    return title or shorten(text, OPENING_LENGTH)


# For a query on memberships: the story's title if it has one, which spares reading its text.
MEMBER_TITLE_OR_OPENING = Coalesce(
    NullIf("story__title", Value("")), opening_of("story__text"), output_field=TextField()
)
# The same for a query on stories.
TITLE_OR_OPENING = Coalesce(NullIf("title", Value("")), opening_of("text"), output_field=TextField())
