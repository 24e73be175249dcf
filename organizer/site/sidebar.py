"""What the sidebar of every page shows."""

from datetime import datetime
from functools import cached_property
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from clustering.breaking import breaking_now
from clustering.database.prepared import Id, prepared
from clustering.lookups import clusters_in_order
from organizer.accounts.preferences import preferences_of
from organizer.models import Profile
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.visibility.mutes import mutes_for, shows_muted
from scraper.models import Source, Story


class Sidebar:
    """Lazy, since the parts of pages that htmx asks for share the template context and draw no sidebar."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request

    @cached_property
    def _saved(self) -> list[Profile]:
        return _profiles_of(self.request.user.pk or 0)

    @property
    def profiles(self) -> list[Profile]:
        return [profile for profile in self._saved if not profile.is_tracker]

    @property
    def trackers(self) -> list[Profile]:
        return [profile for profile in self._saved if profile.is_tracker]

    @cached_property
    def breaking(self) -> dict[int, int]:
        """The outlets that each breaking cluster has gained, without the muted clusters."""
        gains = dict(breaking_now())
        if gains and hasattr(self.request, "user") and (mutes := mutes_for(self.request)):
            return {pk: gains[pk] for pk in visible_clusters(clusters_in_order(list(gains)), Viewer(mutes))}
        return gains

    @cached_property
    def sources(self) -> dict[str, int]:
        total, healthy = next(iter(_source_counts()), (0, 0))
        return {"total": total, "healthy": healthy}

    @cached_property
    def last_story_at(self) -> datetime | None:
        return next((seen for (seen,) in _last_story()), None)


def sidebar(request: HttpRequest) -> dict[str, object]:
    # A request that failed before sign-in was checked has no user, yet still gets its error page.
    user = getattr(request, "user", AnonymousUser())
    return {"sidebar": Sidebar(request), "preferences": preferences_of(user), "shows_muted": shows_muted(request)}


@prepared
def _profiles_of(user_id: Id) -> QuerySet[Profile]:
    return Profile.objects.filter(owner=user_id)


@prepared
def _source_counts() -> QuerySet[Any]:
    active = Source.objects.filter(active=True).values("active").order_by()
    counted = active.annotate(total=Count("pk"), healthy=Count("pk", filter=Q(last_error="")))
    return counted.values_list("total", "healthy")


@prepared
def _last_story() -> QuerySet[Any]:
    return Story.objects.order_by("-pk").values_list("first_seen")[:1]
