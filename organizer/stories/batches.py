"""Reads the stories that were posted, by the rules of an imported file."""

import io
import re
from itertools import islice

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja.errors import HttpError

from scraper.parsing.dates import DateError, read_date
from scraper.parsing.items import ReadError, StoryRecord
from scraper.stories.files.columns import Columns, read_choice
from scraper.stories.files.json_rows import as_row, listed_stories, read_json
from scraper.stories.files.lines import Row
from scraper.stories.files.records import Cells, story_record
from scraper.stories.files.rows import read_rows
from scraper.stories.files.survey import Survey, sample_rows

MOST_STORIES = 1000
MOST_BYTES = 20_000_000
# Once decoded, `{},{},…` takes 40 times its length in memory, so values, cells and lines are counted first.
MOST_VALUES = 1_000_000
UP_TO_NEXT_VALUE = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[{,;|\t\n]++)*+[\[{,;|\t\n]?', re.DOTALL)
FAULTS_NAMED = 20
LINE_FORMATS = {"application/x-ndjson", "application/jsonl", "text/csv"}


def read_batch(request: HttpRequest, column_choices: list[str]) -> list[StoryRecord]:
    """Raises ValidationError if any story is at fault, so that a batch is stored whole or not at all."""
    # Read past request.body, whose limit is meant for forms.
    body = request.read(MOST_BYTES + 1)
    if len(body) > MOST_BYTES:
        raise HttpError(413, f"A batch may have {MOST_BYTES // 10**6} MB at most. Send it in parts.")
    if any(islice(UP_TO_NEXT_VALUE.finditer(body), MOST_VALUES, None)):
        limits = f"{MOST_STORIES:,} stories and {MOST_VALUES:,} values"
        raise HttpError(413, f"A batch may have {limits} at most. Send it in parts.")
    columns = _columns(column_choices)
    rows = _line_rows(body, columns) if request.content_type in LINE_FORMATS else _json_rows(body, columns)
    if len(rows) > MOST_STORIES:
        raise HttpError(413, f"A batch may have {MOST_STORIES:,} stories at most. Send it in parts.")
    _check_columns(rows, columns)
    records, faults = [], {}
    for position, row in enumerate(rows):
        try:
            records.append(_record(row, columns))
        except (ReadError, DateError) as error:
            faults[f"stories.{position}"] = str(error)
            if len(faults) == FAULTS_NAMED:
                break
    if faults:
        raise ValidationError(faults)
    return records


def _columns(choices: list[str]) -> Columns:
    try:
        return Columns(dict(map(read_choice, choices)))
    except ReadError as error:
        raise ValidationError({"column": str(error)}) from error


def _json_rows(body: bytes, columns: Columns) -> list[Row | ReadError]:
    try:
        content = read_json(body.decode("utf-8-sig", errors="surrogateescape"))
    except ReadError as error:
        raise HttpError(400, "The body cannot be read (send JSON Lines as application/x-ndjson)") from error
    stories = content.get("stories") if isinstance(content, dict) else None
    if not isinstance(stories, list) and (stories := listed_stories(content, columns)) is None:
        raise ValidationError({"stories": 'Send a list of stories, or {"stories": [...]}.'})
    return [as_row(story) for story in stories[: MOST_STORIES + 1]]


def _line_rows(body: bytes, columns: Columns) -> list[Row | ReadError]:
    text = io.TextIOWrapper(io.BytesIO(body), "utf-8", errors="surrogateescape")
    rows = list(islice(read_rows(text, columns), MOST_STORIES + 1))
    for place, row in rows:
        if not place and isinstance(row, ReadError):
            raise HttpError(400, "The body cannot be read") from row
    return [row for _, row in rows]


def _check_columns(rows: list[Row | ReadError], columns: Columns) -> None:
    try:
        Survey(list(sample_rows(rows)), columns, "?column=").check()
    except ReadError as error:
        raise ValidationError({"stories": str(error)}) from error


def _record(row: Row | ReadError, columns: Columns) -> StoryRecord:
    if isinstance(row, ReadError):
        raise row
    return story_record(Cells(row, columns), read_date)
