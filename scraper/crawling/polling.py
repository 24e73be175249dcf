"""Polls one source: fetches it, stores its items, and schedules the next fetch."""

import hashlib
import time
from typing import Any

from django.utils import timezone

from scraper.crawling import schedule
from scraper.crawling.health import expected_stories_per_day, explain_failure, log_fetch, measure
from scraper.crawling.source_reader import fetch_listing, read_source
from scraper.database.transactions import writing
from scraper.http.fetch import Response
from scraper.http.politeness import JobDeferredError, PoliteClient
from scraper.models import Host, Source
from scraper.parsing.urls import MAX_SOURCE_URL_LENGTH, host_of, with_credentials
from scraper.stories.ingest import store_listing

# A feed that a page led to may have moved. After this many failures, the page is asked again.
FAILURES_BEFORE_REDISCOVERY = 5


def poll_source(source: Source, client: PoliteClient) -> None:
    """Whatever goes wrong is recorded on the source, not raised."""
    started = time.monotonic()
    try:
        outcome, changes = _poll(source, client)
    except JobDeferredError:
        return
    except Exception as error:
        _record_failure(source, explain_failure(error, source.polled_url), time.monotonic() - started)
    else:
        _record_success(source, outcome, changes, time.monotonic() - started)


def _poll(source: Source, client: PoliteClient) -> tuple[str, dict[str, Any]]:
    """Returns the outcome in words, and the source's fields to change.

    The caller saves the ETag and other validators only after the items are stored. If they were saved first, a
    failure in between would make the next fetch skip those items as unchanged.
    """
    now = timezone.now()
    if source.found_url and source.failures and source.failures % FAILURES_BEFORE_REDISCOVERY == 0:
        source.found_url, source.kind, source.last_download_at = "", "", None
    conditional = bool(source.last_download_at and now - source.last_download_at < schedule.UNCONDITIONAL_INTERVAL)
    validators = {"If-None-Match": source.etag, "If-Modified-Since": source.last_modified} if conditional else {}
    headers = {name: value for name, value in validators.items() if value}
    response = fetch_listing(client, source.polled_url, headers)
    if response.status == 304 and headers:
        if not _move(source, response):
            return "Not modified.", {}
        # The source has moved. Its new address is saved only after a full answer from there, so ask again.
        response = fetch_listing(client, source.polled_url)
    response.raise_unless_ok()
    if conditional and _validators(response)["body_digest"] == source.body_digest:
        return "Unchanged.", _validators(response) | _move(source, response)

    result = read_source(source, response, client, explore=not conditional)
    listing = result.listing
    new = store_listing(source, listing)
    if not source.name and listing.title:
        with writing():
            Source.objects.filter(pk=source.pk, name="").update(name=listing.title[:200])
    changes = _validators(result.response)
    if listing.from_several_files:
        # A sitemap index can stay the same while its parts change, so its validators are not kept.
        changes = dict.fromkeys(changes, "")
    found_url = result.found_url or source.found_url
    changes |= {"kind": listing.kind, "found_url": found_url, "host": host_of(found_url or source.url)}
    if not conditional:
        changes["last_download_at"] = now
    if not result.found_url:
        changes |= _move(source, response)
    return f"{new} new of {len(listing.items)} listed.", changes


def _validators(response: Response) -> dict[str, Any]:
    # A page that leads on to the listing would be asked first, and answer 304 for itself.
    headers = {} if response.via_refresh else response.headers
    etag, last_modified = (headers.get(name, "").strip() for name in ("ETag", "Last-Modified"))
    return {
        "etag": etag if etag.isprintable() else "",
        "last_modified": last_modified if last_modified.isprintable() else "",
        "body_digest": hashlib.sha256(response.body).hexdigest()[:32],
    }


def _move(source: Source, response: Response) -> dict[str, str]:
    """The fields to change after a permanent redirect, unless the new address is too long or another source's."""
    url = response.moved_to if source.found_url else with_credentials(response.moved_to, source.url)
    if not url or len(url) > MAX_SOURCE_URL_LENGTH or Source.objects.filter(url=url).exists():
        return {}
    return {"found_url" if source.found_url else "url": url, "host": host_of(url)}


def _record_success(source: Source, outcome: str, changes: dict[str, Any], seconds: float) -> None:
    with writing():
        measure(source)
        now = timezone.now()
        next_fetch_at = now + schedule.polling_interval(expected_stories_per_day(source))
        if _update(source, **changes, next_fetch_at=next_fetch_at, last_success_at=now, last_error="", failures=0):
            log_fetch(source, changes.get("found_url") or source.polled_url, outcome, ok=True, seconds=seconds)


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
