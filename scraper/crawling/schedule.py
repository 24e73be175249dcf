"""Decides when to fetch again. Nothing here reads the clock or the database."""

from collections.abc import Sequence
from datetime import datetime, timedelta

DAY = timedelta(days=1)
SHORTEST_INTERVAL = timedelta(minutes=2)
LONGEST_INTERVAL = timedelta(hours=3)
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=6)
ARTICLE_RETRIES = [timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1), timedelta(hours=6), DAY]
# Some servers answer 304 even after a change, so a request without validators is sent this often.
UNCONDITIONAL_INTERVAL = DAY
SHORTEST_SILENCE = timedelta(days=3)


def stories_per_day(dates: Sequence[datetime], now: datetime) -> float:
    """The rate of the newer half of the stories, so that an old pause is soon forgotten.

    The period runs up to `now`, so the rate falls while a source is quiet.
    """
    recent = sorted(dates, reverse=True)[: max(len(dates) // 2, 5)]
    return len(recent) / (max(now - recent[-1], timedelta(hours=1)) / DAY) if recent else 0


def polling_interval(per_day: float) -> timedelta:
    """Aims at about three fetches for each new story."""
    return max(SHORTEST_INTERVAL, min(DAY / max(3 * per_day, 1), LONGEST_INTERVAL))


def retry_interval(failures: int) -> timedelta:
    return min(FIRST_RETRY * (1 << min(failures - 1, 20)), LONGEST_RETRY)


def silent_after(dates: Sequence[datetime]) -> datetime | None:
    """A source has gone silent after ten times its usual gap between stories."""
    if not dates:
        return None
    usual_gap = (max(dates) - min(dates)) / max(len(dates) - 1, 1)
    return max(dates) + max(min(10 * usual_gap, 365 * DAY), SHORTEST_SILENCE)
