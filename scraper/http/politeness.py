"""Fetches politely: obeys robots.txt, pauses between requests to one host, and backs off when a host asks."""

import functools
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from django.conf import settings
from django.utils import timezone
from protego import Protego

from scraper.database.raw_sql import run_sql, stored_time
from scraper.database.transactions import writing
from scraper.http.errors import RedirectLoopError, RefusedError, ScrapeError
from scraper.http.fetch import AGENT_NAME, MAX_BYTES, Response, fetch
from scraper.models import Host
from scraper.parsing.urls import host_of

ROBOTS_LIFETIME = timedelta(hours=24)
MAX_ROBOTS_CHARACTERS = 512_000
MAX_CRAWL_DELAY = 3600.0
# These apply when there is no Retry-After. The one for 503 is short, because it often means just one broken page.
DEFAULT_BACKOFFS = {429: timedelta(minutes=1), 503: timedelta(seconds=3)}
MAX_BACKOFF = timedelta(hours=6)
MAX_WAIT = timedelta(seconds=30)


class JobDeferredError(Exception):
    """The job's reserved request went to robots.txt. The job stays due, so no thread has to wait out the delay."""


def delay_of(host: Host) -> timedelta:
    return timedelta(seconds=max(settings.ORGANIZER_HOST_DELAY, host.crawl_delay))


def postpone_host(name: str, until: datetime) -> None:
    moment = stored_time(until)
    run_sql(
        "UPDATE scraper_host SET next_request_at = %s WHERE name = %s AND next_request_at < %s", moment, name, moment
    )


class PoliteClient:
    """Makes the requests of one job for the source at `source_url`, whose password goes to its own server only.

    `reserved` is a host whose next request the job's lease has already booked.
    """

    def __init__(self, source_url: str, reserved: Host | None = None) -> None:
        self._source_url = source_url
        self._reserved_host = reserved.name if reserved else None
        self._hosts = {reserved.name: reserved} if reserved else {}
        self._asked: set[str] = set()

    def get(self, url: str, headers: Mapping[str, str] | None = None, max_bytes: int = MAX_BYTES) -> Response:
        response = fetch(
            url,
            headers=headers,
            max_bytes=max_bytes,
            login_url=self._source_url,
            follow_refresh=True,
            before_request=self._before_request,
        )
        _back_off_if_asked(response)
        return response

    def _before_request(self, url: str) -> None:
        name = host_of(url)
        if name not in self._hosts:
            with writing():
                self._hosts[name], _ = Host.objects.get_or_create(name=name)
        host = self._hosts[name]
        if not host.robots_read_at or host.robots_read_at < timezone.now() - ROBOTS_LIFETIME:
            leased = self._reserved_host == name
            self._wait_for_slot(host)
            _read_robots(host, url)
            if leased and (delay_of(host) or _is_resting(host)):
                raise JobDeferredError
        if not _rules(host.robots).can_fetch(url, AGENT_NAME):
            raise RefusedError(f"The robots.txt of {name} forbids fetching this address.")
        self._wait_for_slot(host)

    def _wait_for_slot(self, host: Host) -> None:
        if self._reserved_host == host.name:
            self._reserved_host = None
        elif delay_of(host) or _is_resting(host) or host.name not in self._asked:
            time.sleep(self._reserve_slot(host).total_seconds())
        self._asked.add(host.name)

    def _reserve_slot(self, host: Host) -> timedelta:
        with writing():
            host.refresh_from_db(fields=["next_request_at", "resting_until"])
            now = timezone.now()
            wait = max(host.next_request_at - now, delay_of(host) if host.name in self._asked else timedelta())
            if wait > MAX_WAIT:
                if host.name not in self._asked or _is_resting(host):
                    raise ScrapeError(explain_wait(host))
                # Otherwise a redirect could never be followed on a host with a very long crawl delay.
                wait = MAX_WAIT
            postpone_host(host.name, now + wait + delay_of(host))
        return wait


def _is_resting(host: Host) -> bool:
    return bool(host.resting_until and host.resting_until > timezone.now())


def explain_wait(host: Host) -> str:
    return f"{host.name} asked not to be fetched before {host.next_request_at:%Y-%m-%d %H:%M:%S} UTC."


@functools.lru_cache(maxsize=256)
def _rules(robots: str) -> Protego:
    return Protego.parse(robots)


def _read_robots(host: Host, url: str) -> None:
    """Follows RFC 9309: while the file cannot be had, the stored copy holds. Without one, nothing is allowed."""
    try:
        host.robots = _fetch_robots(host, url)
    except ScrapeError:
        if not host.robots_read_at:
            raise
    host.crawl_delay = min(MAX_CRAWL_DELAY, _rules(host.robots).crawl_delay(AGENT_NAME) or 0)
    host.robots_read_at = timezone.now()
    with writing():
        host.save(update_fields=["robots", "robots_read_at", "crawl_delay"])
        postpone_host(host.name, host.robots_read_at + delay_of(host))


def _fetch_robots(host: Host, url: str) -> str:
    """A missing file is an empty one, which allows everything."""
    try:
        response = fetch(urljoin(url, "/robots.txt"))
    except RedirectLoopError:
        return ""
    if response.status >= 500 or response.status in DEFAULT_BACKOFFS:
        # With a stored copy the job goes on, and its own answer will show whether the whole host needs a rest.
        if "Retry-After" in response.headers or not host.robots_read_at:
            _back_off_if_asked(response)
            host.refresh_from_db(fields=["resting_until"])
        raise ScrapeError(f"The server answered {response.status} when asked for robots.txt.")
    return response.body.decode("utf-8-sig", "replace")[:MAX_ROBOTS_CHARACTERS].replace("\0", "")


def _back_off_if_asked(response: Response) -> None:
    if response.status in DEFAULT_BACKOFFS:
        now = timezone.now()
        backoff = parse_retry_after(response.headers.get("Retry-After", ""), now)
        until = now + (DEFAULT_BACKOFFS[response.status] if backoff is None else backoff)
        with writing():
            Host.objects.filter(name=host_of(response.url), next_request_at__lt=until).update(
                next_request_at=until, resting_until=until
            )


def parse_retry_after(retry_after: str, now: datetime, longest: timedelta = MAX_BACKOFF) -> timedelta | None:
    if retry_after.strip().isdecimal():
        return timedelta(seconds=min(float(retry_after), longest.total_seconds()))
    try:
        moment = parsedate_to_datetime(retry_after)
    except ValueError, OverflowError:
        return None
    return min(moment.replace(tzinfo=moment.tzinfo or UTC) - now, longest)
