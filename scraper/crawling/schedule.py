"""When to fetch again. Pure decisions, which are given the time."""

from collections.abc import Sequence
from datetime import datetime, timedelta

DAY = timedelta(days=1)
SHORTEST_INTERVAL = timedelta(minutes=2)
LONGEST_INTERVAL = timedelta(hours=3)
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=6)
ARTICLE_RETRIES = [timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1), timedelta(hours=6), DAY]
# Some servers answer 304 whatever has changed, so validators are left out this often.
UNCONDITIONAL_INTERVAL = DAY
SHORTEST_SILENCE = timedelta(days=3)


def stories_per_day(dates: Sequence[datetime], now: datetime) -> float:
    """Measured up to now, so that it sinks while a source is quiet, and over the newer half, so that it recovers."""
    recent = sorted(dates, reverse=True)[: max(len(dates) // 2, 5)]
    return len(recent) / (max(now - recent[-1], timedelta(hours=1)) / DAY) if recent else 0


def polling_interval(per_day: float) -> timedelta:
    """About three looks for each story."""
    return max(SHORTEST_INTERVAL, min(DAY / max(3 * per_day, 1), LONGEST_INTERVAL))


def retry_interval(failures: int) -> timedelta:
    return min(FIRST_RETRY * (1 << min(failures - 1, 20)), LONGEST_RETRY)


def silent_after(dates: Sequence[datetime]) -> datetime | None:
    """A source has gone silent after ten times its usual gap between stories."""
    if not dates:
        return None
    usual_gap = (max(dates) - min(dates)) / max(len(dates) - 1, 1)
    return max(dates) + max(min(10 * usual_gap, 365 * DAY), SHORTEST_SILENCE)
