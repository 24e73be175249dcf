"""Counts what an update of each profile would mark, without making the update."""

import logging
import time

from organizer.models import Profile, SnapshotEntry
from organizer.profiles.updates import preview_update
from organizer.reading.watermarks import latest_mark

logger = logging.getLogger(__name__)

PROFILES_A_ROUND = 100


def recount_profiles(seconds: float) -> None:
    """Recount those that stories have arrived for, the longest uncounted first, for about this long."""
    deadline, mark = time.monotonic() + seconds, latest_mark()
    behind = Profile.objects.filter(counted_through__lt=mark, owner__is_active=True).order_by("counted_through")
    for profile in behind[:PROFILES_A_ROUND]:
        try:
            entries = preview_update(profile).entries
            waiting = sum(entry.state != SnapshotEntry.State.KEPT or entry.new_stories > 0 for entry in entries)
        except Exception:
            logger.exception("Could not count the changes of profile %s.", profile.pk)
            waiting = profile.waiting
        # An update made meanwhile has changed one of these two, and its count stands.
        unchanged = Profile.objects.filter(pk=profile.pk, counted_through=profile.counted_through)
        unchanged.filter(waiting=profile.waiting).update(waiting=waiting, counted_through=mark)
        if time.monotonic() > deadline:
            return
