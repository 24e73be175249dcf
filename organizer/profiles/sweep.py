"""Finds what is new in each profile, by previewing its update. The profile's snapshot and marks do not change.

One preview gives both the number of waiting changes and, for a profile with alerts, the clusters to announce.
"""

import logging
import threading
import time
from collections.abc import Callable
from weakref import WeakValueDictionary

from django.db import Error
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce, Least

from clustering.lookups import current_generation
from organizer.models import Profile, Watch
from organizer.profiles.comparison import Update
from organizer.profiles.updates import preview_update
from organizer.reading.watermarks import latest_watermark
from organizer.web.transactions import impatient_transaction
from scraper.database.outages import is_outage

logger = logging.getLogger(__name__)

PROFILES_A_ROUND = 200

_claims: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()


def recount_profiles(seconds: float) -> None:
    """Sweep the profiles that have no alerts. The others are swept apart, so that no alert waits behind these."""
    sweep_profiles(Profile.objects.filter(watch=None), seconds)


def sweep_profiles(
    profiles: QuerySet[Profile], seconds: float, raise_alerts: Callable[[Update], None] | None = None
) -> None:
    """Take those that are behind on stories or corrections, the longest waiting first, for about this long."""
    deadline, generation, watermark = time.monotonic() + seconds, current_generation() or 0, latest_watermark()
    # An update by the owner resets the count but raises no alerts, so a watch has a watermark of its own.
    swept_through = Least("counted_through", Coalesce("watch__checked_through", "counted_through"))
    is_behind = Q(swept_through__lt=watermark) | ~Q(counted_generation=generation)
    behind = profiles.alias(swept_through=swept_through).filter(is_behind, owner__is_active=True)
    outages = []
    for profile in behind.select_related("owner__preferences", "watch").order_by("swept_through")[:PROFILES_A_ROUND]:
        # Sweeps overlap when a profile is slow. It keeps one of them busy, and the later ones pass it by.
        if not (lock := _claims.setdefault(profile.pk, threading.Lock())).acquire(blocking=False):
            continue
        began = time.monotonic()
        try:
            _sweep_profile(profile, watermark, generation, raise_alerts)
        except Error as error:
            # The profile stays due, and first in line. If the database only gave up on its query, the others must
            # still get their time.
            outages.append(error)
            if _is_database_out():
                break
            deadline += time.monotonic() - began
        finally:
            lock.release()
        if time.monotonic() > deadline:
            break
    if outages:
        raise outages[0]


def _is_database_out() -> bool:
    try:
        with impatient_transaction():
            Profile.objects.filter(pk=0).update(waiting=0)
    except Error:
        return True
    return False


def _sweep_profile(
    profile: Profile, watermark: int, generation: int, raise_alerts: Callable[[Update], None] | None
) -> None:
    waiting = profile.waiting
    try:
        update = preview_update(profile)
        waiting = update.change_count
        if raise_alerts:
            raise_alerts(update)
    except Exception as error:
        if is_outage(error):
            raise
        # The next story brings another try, and meanwhile this profile holds up no other.
        logger.exception("Could not find what is new in profile %s.", profile.pk)
    _store_count(profile, waiting, watermark, generation)
    if raise_alerts:
        Watch.objects.filter(pk=profile.pk, checked_through__lt=watermark).update(checked_through=watermark)


def _store_count(profile: Profile, waiting: int, watermark: int, generation: int) -> None:
    """If the owner has updated the profile since it was read, one of these fields differs and the count is old."""
    unchanged = Profile.objects.filter(
        pk=profile.pk,
        counted_through=profile.counted_through,
        counted_generation=profile.counted_generation,
        waiting=profile.waiting,
    )
    unchanged.update(
        waiting=waiting, counted_through=max(watermark, profile.counted_through), counted_generation=generation
    )
