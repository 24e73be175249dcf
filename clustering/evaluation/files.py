"""Reads labelled story files. Their records come with the same language codes as stored stories have."""

from django.core.management.base import CommandError
from django.utils import timezone

from clustering.engine.preparation import with_languages
from clustering.engine.text.analysis import Article
from clustering.evaluation.labelled import LabelledSet
from clustering.writer.queue import day_of
from scraper.parsing.items import StoryRecord
from scraper.parsing.urls import site_of
from scraper.stories.arrivals import settle_date
from scraper.stories.files.reader import BadLine, StoryFile

_FAULTS_SHOWN = 20


def read_records(file: StoryFile) -> list[StoryRecord]:
    """Any bad line is an error here, since a score on part of a file would mislead."""
    entries = list(file)
    faults = [str(entry) for entry in entries if isinstance(entry, BadLine)]
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more"] if len(faults) > _FAULTS_SHOWN else []
        raise CommandError("\n".join(faults[:_FAULTS_SHOWN] + more))
    records = [entry for entry in entries if isinstance(entry, StoryRecord)]
    if not any(record.event for record in records):
        raise CommandError(f"{file.path}: no story has an `event` label")
    return records


def read_labelled(file: StoryFile) -> LabelledSet:
    """The file's stories, dated as an import would date them. Each one's id is its index in `read_records`."""
    records, now = read_records(file), timezone.now()
    articles = [
        Article(
            id=place,
            title=record.title,
            text=record.text,
            outlet=record.source or (record.url and site_of(record.url)),
            language=record.language,
            day=day_of(settle_date(record.published, now, place)),
        )
        for place, record in enumerate(records)
    ]
    events = {place: record.event for place, record in enumerate(records) if record.event}
    name = file.path.name.partition(".")[0]
    return LabelledSet(name, sorted(with_languages(articles), key=lambda article: article.day), events)
