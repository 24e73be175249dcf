"""What the status page shows."""

from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from django.db import Error
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from organizer.config.logs import without_secrets
from organizer.models import Heartbeat
from organizer.operations.heartbeat import LONGEST_SILENCE
from organizer.web.transactions import impatient_transaction
from scraper.models import Arrival, ArticleJob, Source

ROWS_LISTED = 20
LONGEST_USUAL_DELAY_SECONDS = 300


@dataclass(frozen=True)
class JobStatus:
    name: str
    processes: list[str]
    seen_at: datetime | None
    problem: str


@dataclass(frozen=True)
class Backlog:
    due_sources: int
    due_articles: int
    live: int
    imported: int
    set_aside: int
    # How long the oldest live story that is ready has waited.
    delay_seconds: int

    @property
    def is_behind(self) -> bool:
        return self.delay_seconds > LONGEST_USUAL_DELAY_SECONDS


def why_unwritable() -> str:
    """The database's error, if it cannot be written just now. A worker then has no way to show that it runs."""
    try:
        with impatient_transaction():
            Heartbeat.objects.create(process=uuid4().hex, seen_at=timezone.now()).delete()
    except Error as error:
        return without_secrets(str(error).partition("\n")[0])
    return ""


def read_jobs(is_writable: bool = True) -> list[JobStatus]:
    now = timezone.now()
    heartbeats = list(Heartbeat.objects.order_by("process"))
    return [
        _job_status(job, [beat for beat in heartbeats if beat.job == job], now, is_writable) for job in Heartbeat.Job
    ]


def _job_status(job: Heartbeat.Job, heartbeats: list[Heartbeat], now: datetime, is_writable: bool) -> JobStatus:
    recently = now - LONGEST_SILENCE
    alive = [beat for beat in heartbeats if beat.seen_at > recently]
    if not alive and not is_writable:
        problem = "It may be running, but cannot report until the database can be written."
    elif not alive:
        problem = "Not running. Start it, or read its log for why it stopped."
    elif job != Heartbeat.Job.BEAT and not any(beat.prompted_at and beat.prompted_at > recently for beat in alive):
        problem = "Running, but no task reaches it. Check scheduling, and Redis if you use it."
    else:
        problem = next((f"Running, but stuck. {beat.problem}" for beat in alive if beat.problem), "")
    seen_at = max((beat.seen_at for beat in heartbeats), default=None)
    return JobStatus(str(job.label), [beat.process for beat in alive], seen_at, problem)


def read_backlog() -> Backlog:
    now = timezone.now()
    ready = Q(error="", ready_at__lte=now)
    arrivals = Arrival.objects.aggregate(
        waiting=Count("pk", filter=ready & Q(live=True)),
        imported=Count("pk", filter=ready & Q(live=False)),
        set_aside=Count("pk", filter=~Q(error="")),
        oldest=Min("ready_at", filter=ready & Q(live=True)),
    )
    return Backlog(
        due_sources=Source.objects.filter(active=True, next_fetch_at__lte=now).count(),
        due_articles=ArticleJob.objects.filter(due_at__lte=now, source__active=True, source__full_text=True).count(),
        live=arrivals["waiting"],
        imported=arrivals["imported"],
        set_aside=arrivals["set_aside"],
        delay_seconds=int((now - (arrivals["oldest"] or now)).total_seconds()),
    )


def failing_sources() -> QuerySet[Source]:
    return Source.objects.filter(active=True, failures__gt=0).order_by("-failures", "pk")


def stories_set_aside() -> list[Arrival]:
    failed = Arrival.objects.exclude(error="").select_related("story")
    return list(failed.order_by("-pk")[:ROWS_LISTED])


def retry_stories_set_aside() -> int:
    return Arrival.objects.exclude(error="").update(error="", ready_at=timezone.now())
