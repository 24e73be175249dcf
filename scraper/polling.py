"""One fetch of one source, from the request to the time of the next."""

import hashlib
import time
from typing import Any

from django.utils import timezone

from scraper import schedule
from scraper.fetch import Response
from scraper.health import explain_failure, log_fetch, measure
from scraper.ingest import store_listing
from scraper.links import MAX_SOURCE_URL_LENGTH, host_of
from scraper.manners import TurnSpentError, Visit
from scraper.models import Host, Source
from scraper.reading import read_listing
from scraper.transactions import writing

ACCEPT = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"


def poll_source(source: Source, visit: Visit) -> None:
    """Whatever goes wrong is recorded on the source, not raised."""
    started = time.monotonic()
    try:
        outcome, changes = _poll(source, visit)
    except TurnSpentError:
        return
    except Exception as error:
        _record_failure(source, explain_failure(error, source.polled_url), time.monotonic() - started)
    else:
        _record_success(source, outcome, changes, time.monotonic() - started)


def _poll(source: Source, visit: Visit) -> tuple[str, dict[str, Any]]:
    """Returns the outcome in words, and the fields to change. Validators count only once the items are stored."""
    now = timezone.now()
    conditional = bool(source.last_download_at and now - source.last_download_at < schedule.UNCONDITIONAL_INTERVAL)
    validators = {"If-None-Match": source.etag, "If-Modified-Since": source.last_modified} if conditional else {}
    headers = {name: value for name, value in validators.items() if value}
    response = visit.get(source.polled_url, {"Accept": ACCEPT, **headers})
    if response.status == 304 and headers:
        return "Not modified.", {}
    response.raise_unless_ok()
    changes = {**_validators(response), "last_download_at": now}
    if conditional and changes["body_digest"] == source.body_digest:
        return "Unchanged.", _validators(response) | _move(source, response)

    listing = read_listing(source, response)
    new = store_listing(source, listing)
    if not source.name and listing.title:
        with writing():
            Source.objects.filter(pk=source.pk, name="").update(name=listing.title[:200])
    return f"{new} new of {len(listing.items)} listed.", changes | _move(source, response) | {"kind": listing.kind}


def _validators(response: Response) -> dict[str, Any]:
    etag, last_modified = (response.headers.get(name, "").strip() for name in ("ETag", "Last-Modified"))
    return {
        "etag": etag if etag.isprintable() else "",
        "last_modified": last_modified if last_modified.isprintable() else "",
        "body_digest": hashlib.sha256(response.body).hexdigest()[:32],
    }


def _move(source: Source, response: Response) -> dict[str, str]:
    url = response.moved_to
    if not url or len(url) > MAX_SOURCE_URL_LENGTH or Source.objects.filter(url=url).exists():
        return {}
    return {"found_url" if source.found_url else "url": url, "host": host_of(url)}


def _record_success(source: Source, outcome: str, changes: dict[str, Any], seconds: float) -> None:
    with writing():
        measure(source)
        now = timezone.now()
        next_fetch_at = now + schedule.polling_interval(source.stories_per_day)
        if _update(source, **changes, next_fetch_at=next_fetch_at, last_success_at=now, last_error="", failures=0):
            log_fetch(source, source.polled_url, outcome, ok=True, seconds=seconds)


def _record_failure(source: Source, message: str, seconds: float) -> None:
    with writing():
        failures = source.failures + 1
        now = timezone.now()
        host = Host.objects.filter(name=source.host, resting_until__gt=now).first()
        next_fetch_at = now + schedule.retry_interval(failures)
        if host and host.resting_until:
            next_fetch_at = host.resting_until if failures == 1 else max(next_fetch_at, host.resting_until)
        if _update(source, next_fetch_at=next_fetch_at, last_error=message, failures=failures):
            log_fetch(source, source.polled_url, message, ok=False, seconds=seconds)


def _update(source: Source, **changes: Any) -> bool:
    """Does nothing if an administrator removed the source, or gave it another address, during the fetch."""
    return bool(Source.objects.filter(pk=source.pk, url=source.url).update(**changes))
