"""The spans of days whose centroids are held in memory. Both ends are included."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import QuerySet

Period = tuple[float, float]


def uncovered(period: Period, covered: Iterable[Period]) -> list[Period]:
    """The parts of `period` that lie outside all the `covered` ones."""
    gaps = [period]
    for first, last in covered:
        below, above = float(np.nextafter(first, -np.inf)), float(np.nextafter(last, np.inf))
        pieces = [piece for start, end in gaps for piece in ((start, min(end, below)), (max(start, above), end))]
        gaps = [(start, end) for start, end in pieces if start <= end]
    return gaps


def candidate_period(stored: QuerySet[Any], batch: Period, window_days: float, most: int) -> Period:
    """The batch's period with `window_days` added on each side.

    It is shortened to hold no more than `most` of the stored rows up to the batch's end, and half as many after it.
    """
    start, last_day, end = batch[0] - window_days, batch[1], batch[1] + window_days
    days = stored.values_list("last_day", flat=True)
    before = days.filter(last_day__range=(start, last_day)).order_by("-last_day")[most:]
    after = days.filter(last_day__gt=last_day, last_day__lte=end).order_by("last_day")[most // 2 :]
    return next(iter(before[:1]), start), next(iter(after[:1]), end)
