"""Hands out due work, one source or article at a time, and only for hosts that may be asked right now."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from scraper.database.raw_sql import run_sql, stored_time
from scraper.database.transactions import LockScope, writing
from scraper.http.politeness import delay_of, postpone_host
from scraper.models import ArticleJob, Host, Lease, Source

LEASE_TIME = timedelta(seconds=60)
# A host without a delay gets parallel requests. The limit stops a slow host from occupying every thread.
MAX_PARALLEL_PER_HOST = 8
JOBS_COUNTED = 5000

# These queries are raw SQL because they run under the lock for every job, and the ORM takes longer to build them
# than the database takes to answer. `closed` lists the hosts that cannot take another request now. A host whose
# robots.txt is unread may turn out to want a delay, so it gets one request at a time.
CLAIMABLE = """
WITH held AS (
    SELECT source_id, job_id, host FROM scraper_lease WHERE until > %(now)s
), closed AS (
    SELECT name FROM scraper_host WHERE next_request_at > %(now)s
    UNION SELECT host FROM held GROUP BY host HAVING count(*) >= %(per_host)s
    UNION SELECT name FROM scraper_host
    WHERE name IN (SELECT host FROM held) AND (robots_read_at IS NULL OR crawl_delay > 0)
), sources AS (
    SELECT id, host, next_fetch_at AS due_at FROM scraper_source
    WHERE active AND next_fetch_at <= %(now)s AND host NOT IN (SELECT name FROM closed)
    AND id NOT IN (SELECT source_id FROM held WHERE source_id IS NOT NULL)
    ORDER BY next_fetch_at, id LIMIT %(limit)s
), articles AS (
    SELECT id, host, due_at FROM scraper_articlejob AS job
    WHERE due_at <= %(now)s AND host NOT IN (SELECT name FROM closed)
    AND id NOT IN (SELECT job_id FROM held WHERE job_id IS NOT NULL)
    AND EXISTS (SELECT 1 FROM scraper_source WHERE id = job.source_id AND active AND full_text)
    ORDER BY due_at, id LIMIT %(limit)s
)
SELECT source_id, job_id, host FROM (
    SELECT id AS source_id, NULL AS job_id, host, due_at FROM sources
    UNION ALL SELECT NULL, id, host, due_at FROM articles
) AS jobs ORDER BY due_at
"""
# The database does the counting, because the SQLite driver gives up the GIL for every row that it fetches.
STARTABLE = f"""
SELECT coalesce(sum(CASE WHEN jobs < %(per_host)s THEN jobs ELSE %(per_host)s END), 0)
FROM (SELECT count(*) AS jobs FROM ({CLAIMABLE}) AS claimable GROUP BY host) AS hosts
"""
DROP_LAPSED = "DELETE FROM scraper_lease WHERE until <= %s"
DROP_LEASE = "DELETE FROM scraper_lease WHERE id = %s"


def count_claimable(limit: int) -> int:
    """How many jobs could start now, up to `limit`. It only reads, so it takes no lock when nothing is due."""
    (startable,) = _first_row(STARTABLE, timezone.now(), JOBS_COUNTED)
    return min(int(startable), limit)


def claim() -> tuple[Lease, Host] | None:
    """Leases the job that has waited longest, and reserves the next request to its host."""
    with writing(LockScope.CLAIMS):
        now = timezone.now()
        claimable = _first_row(CLAIMABLE, now, limit=1)
        if not claimable:
            return None
        run_sql(DROP_LAPSED, stored_time(now))
        source_id, job_id, name = claimable
        source = Source.objects.get(pk=source_id) if source_id else None
        job = ArticleJob.objects.select_related("source", "sighting").get(pk=job_id) if job_id else None
        lease = Lease.objects.create(source=source, job=job, host=name, until=now + LEASE_TIME)
        host = Host.objects.filter(name=name).first() or Host.objects.create(name=name, next_request_at=now)
        if delay_of(host):
            postpone_host(host.name, now + delay_of(host))
    return lease, host


def release(lease: Lease, host: Host) -> None:
    with writing(LockScope.SHARED):
        run_sql(DROP_LEASE, lease.pk)
        if delay_of(host):
            postpone_host(host.name, timezone.now() + delay_of(host))


def _first_row(query: str, now: datetime, limit: int) -> Any:
    per_host = 1 if settings.ORGANIZER_HOST_DELAY else MAX_PARALLEL_PER_HOST
    with connection.cursor() as cursor:
        cursor.execute(query, {"now": stored_time(now), "per_host": per_host, "limit": limit})
        return cursor.fetchone()
