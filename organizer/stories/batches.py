"""Reads the stories that were posted, by the rules of an imported file."""

import io
from datetime import datetime
from itertools import islice

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja.errors import HttpError

from scraper.parsing.dates import DateError, read_date
from scraper.parsing.items import ReadError, StoryRecord
from scraper.stories.story_files import NO_DATE, story_record
from scraper.stories.story_rows import Row, as_row, read_json, read_rows

MOST_STORIES = 1000
MOST_BYTES = 20_000_000
FAULTS_NAMED = 20
LINE_FORMATS = {"application/x-ndjson", "application/jsonl", "text/csv"}


def read_batch(request: HttpRequest) -> list[StoryRecord]:
    """Raises ValidationError if any story is at fault, so that a batch is stored whole or not at all."""
    # Read past request.body, whose limit is meant for forms.
    body = request.read(MOST_BYTES + 1)
    if len(body) > MOST_BYTES:
        raise HttpError(413, f"A batch may have {MOST_BYTES // 10**6} MB at most. Send it in parts.")
    rows = _line_rows(body) if request.content_type in LINE_FORMATS else _json_rows(body)
    if len(rows) > MOST_STORIES:
        raise HttpError(413, f"A batch may have {MOST_STORIES:,} stories at most. Send it in parts.")
    records, faults = [], {}
    for position, row in enumerate(rows):
        try:
            records.append(_record(row))
        except (ReadError, DateError) as error:
            faults[f"stories.{position}"] = str(error)
            if len(faults) == FAULTS_NAMED:
                break
    if faults:
        raise ValidationError(faults)
    return records


def _json_rows(body: bytes) -> list[Row | ReadError]:
    try:
        content = read_json(body.decode("utf-8-sig", errors="surrogateescape"))
    except ReadError as error:
        raise HttpError(400, "The body cannot be read (send JSON Lines as application/x-ndjson)") from error
    stories = content.get("stories") if isinstance(content, dict) else content
    if not isinstance(stories, list):
        raise ValidationError({"stories": 'Send a list of stories, or {"stories": [...]}.'})
    return [as_row(story) for story in stories[: MOST_STORIES + 1]]


def _line_rows(body: bytes) -> list[Row | ReadError]:
    text = io.TextIOWrapper(io.BytesIO(body), "utf-8", errors="surrogateescape")
    try:
        return [row for _, row in islice(read_rows(text), MOST_STORIES + 1)]
    except ReadError as error:
        raise HttpError(400, "The body cannot be read") from error


def _record(row: Row | ReadError) -> StoryRecord:
    if isinstance(row, ReadError):
        raise row
    return story_record(row, _published(str(row.get("published")).strip()))


def _published(text: str) -> datetime | None:
    return None if text.lower() in NO_DATE else read_date(text)
