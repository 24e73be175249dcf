"""Keeps two writers from clustering the same stories.

The lease only saves them from doing the same work twice. Correctness comes from the generation: a commit fails if that
has changed since the batch began. So a lease that lapses during a batch does no harm.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from clustering.changes import writer_state
from clustering.models import WriterState

LEASE = timedelta(seconds=8)


class ConcurrentChangeError(Exception):
    """The clusters or the stories changed while a batch was being worked out."""


def take_lease(holder: str) -> bool:
    state, now = writer_state(), timezone.now()
    if state.held_until and state.held_until > now and state.holder != holder:
        return False
    free = Q(held_until=None) | Q(held_until__lte=now) | Q(holder=holder)
    return bool(WriterState.objects.filter(free).update(holder=holder, held_until=now + LEASE))


def release_lease(holder: str) -> None:
    WriterState.objects.filter(holder=holder).update(holder="", held_until=None)


def hold_generation(generation: int) -> bool:
    """Whether this is still the current generation. If so, it is locked until the transaction ends."""
    return WriterState.objects.select_for_update().filter(generation=generation).exists()


@contextmanager
def excluding_changes() -> Iterator[None]:
    """A transaction during which nobody else can change clusters."""
    with transaction.atomic():
        WriterState.objects.select_for_update().get()
        yield


def advance_generation(generation: int, last_cluster_id: int) -> None:
    """Call this first in a batch's transaction. It locks the row, and raises if anyone else has changed clusters."""
    current = WriterState.objects.filter(generation=generation)
    if not current.update(generation=F("generation") + 1, last_cluster_id=last_cluster_id):
        raise ConcurrentChangeError
