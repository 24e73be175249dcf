"""What links carry from a list to a cluster, to its stories and back, so that the cluster looks the same all along."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode

from django.http import HttpRequest

from organizer.visibility.mutes import shows_muted
from organizer.web.parameters import number
from organizer.web.paths import path_to


@dataclass(frozen=True)
class Visit:
    # In a profile, the stories after this watermark are labelled new.
    since: int | None = None
    # Elsewhere, all are but the first this many that the user read.
    read: int | None = None
    shows_muted: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(number(request.GET, "since"), number(request.GET, "read"), shows_muted(request))

    def cluster_url(self, cluster_id: int, mark: int | None = None) -> str:
        """`mark` is the watermark up to which opening the address marks the cluster read. With 0 it marks nothing."""
        query = self._query(mark)
        return path_to("cluster", cluster_id) + (query and f"?{query}")

    def story_query(self, cluster_id: int, mark: int | None = None) -> str:
        """The end of the address of one of the cluster's stories."""
        query = self._query(mark)
        return query and f"?cluster={cluster_id}&{query}"

    def _query(self, mark: int | None) -> str:
        values = {"since": self.since, "read": self.read, "muted": "show" if self.shows_muted else None, "mark": mark}
        return urlencode({name: value for name, value in values.items() if value is not None})
