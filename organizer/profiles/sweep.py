"""Finds what is new in each profile, by previewing its update. The profile's snapshot and marks do not change.

One preview gives both the number of waiting changes and, for a profile with alerts, the clusters to announce.
"""

import logging
import time
from collections.abc import Callable

from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Least

from organizer.models import Profile, Watch
from organizer.profiles.comparison import Update
from organizer.profiles.updates import preview_update
from organizer.reading.watermarks import latest_watermark
from scraper.database.outages import is_outage

logger = logging.getLogger(__name__)

PROFILES_A_ROUND = 200


def recount_profiles(seconds: float) -> None:
    """Sweep the profiles that have no alerts. The others are swept apart, so that no alert waits behind these."""
    sweep_profiles(Profile.objects.filter(watch=None), seconds)


def sweep_profiles(
    profiles: QuerySet[Profile], seconds: float, raise_alerts: Callable[[Update], None] | None = None
) -> None:
    """Take those that stories have arrived for, the longest waiting first, for about this long."""
    deadline, watermark = time.monotonic() + seconds, latest_watermark()
    # An update by the owner resets the count but raises no alerts, so a watch has a watermark of its own.
    swept_through = Least("counted_through", Coalesce("watch__checked_through", "counted_through"))
    behind = profiles.alias(swept_through=swept_through).filter(swept_through__lt=watermark, owner__is_active=True)
    for profile in behind.select_related("owner__preferences", "watch").order_by("swept_through")[:PROFILES_A_ROUND]:
        waiting = profile.waiting
        try:
            update = preview_update(profile)
            waiting = update.change_count
            if raise_alerts:
                raise_alerts(update)
        except Exception as error:
            if is_outage(error):
                raise  # The profile stays due.
            # The next story brings another try, and meanwhile this profile holds up no other.
            logger.exception("Could not find what is new in profile %s.", profile.pk)
        _store_count(profile, waiting, watermark)
        if raise_alerts:
            Watch.objects.filter(pk=profile.pk, checked_through__lt=watermark).update(checked_through=watermark)
        if time.monotonic() > deadline:
            return


def _store_count(profile: Profile, waiting: int, watermark: int) -> None:
    """If the owner has updated the profile since it was read, one of these two fields differs and the count is old."""
    unchanged = Profile.objects.filter(pk=profile.pk, counted_through=profile.counted_through, waiting=profile.waiting)
    unchanged.update(waiting=waiting, counted_through=max(watermark, profile.counted_through))
