"""Whether a story is to blame when the writer fails."""

from collections.abc import Iterator
from contextlib import contextmanager

from clustering.engine.preparation import prepare
from clustering.engine.text.analysis import Article
from clustering.writer.lease import ConcurrentChangeError
from clustering.writer.memory import Memory
from scraper.database.outages import is_outage


class StoryError(Exception):
    """A failure that one of the stories at hand may have caused."""


@contextmanager
def blaming_stories() -> Iterator[None]:
    """Raise StoryError for any failure but another's change, or a fault of the machine or the database."""
    try:
        yield
    except Exception as error:
        if isinstance(error, ConcurrentChangeError | MemoryError | OSError) or is_outage(error):
            raise
        raise StoryError(f"{type(error).__name__}: {error}") from error


def check_engine() -> None:
    """Raise if the engine fails even on plain stories.

    The fault is then not a story's, and none should be set aside.
    """
    plain = [Article(number, "Ferry strike ends", f"Sailings resume at {number}.", "", "en", 0) for number in (1, 2)]
    Memory().detector.place(prepare(plain, []).analysis, 1)
