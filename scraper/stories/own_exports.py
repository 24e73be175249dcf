"""Recognises the lines of this archive's own export, whose ids are the stories' numbers unless they were imported."""

from collections.abc import Sequence

from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.stories.boilerplate import CUTS, whole_text
from scraper.stories.identity import moment_key

# Longer numbers do not fit the database's integers.
MOST_DIGITS = 18


def find_exported(records: Sequence[StoryRecord]) -> dict[int, int]:
    """Maps the position of each record that was exported from here to its story's id."""
    numbers = {
        position: int(record.id)
        for position, record in enumerate(records)
        if record.id.isdecimal() and len(record.id) <= MOST_DIGITS
    }
    rows = Story.objects.filter(pk__in=numbers.values(), imported_id="").values_list(
        "pk", "url", "outlet", "published", "source", "title", "text", CUTS
    )
    stories = {pk: values for pk, *values in rows}
    found = {}
    for position, number in numbers.items():
        if number not in stories:
            continue
        record, (url, outlet, published, source, title, text, cuts) = records[position], stories[number]
        if (record.url, record.source, moment_key(record.published)) != (url, outlet, moment_key(published)):
            continue
        # A source may have changed its story since the export.
        if (source and url) or (record.title == title and record.text in (text, whole_text(text, cuts))):
            found[position] = number
    return found
