"""The lease spares two writers from doing the same work. It is the generation, checked in the commit, that keeps
them from both storing it, so a lease that lapses in mid-batch does no harm.
"""

from datetime import timedelta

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
    """Whether nobody has changed clusters since. If so, nobody can until this transaction ends."""
    return WriterState.objects.select_for_update().filter(generation=generation).exists()


def advance_generation(generation: int, last_cluster_id: int) -> None:
    """The first statement of a commit. It locks the row, and fails if anyone else has changed clusters."""
    current = WriterState.objects.filter(generation=generation)
    if not current.update(generation=F("generation") + 1, last_cluster_id=last_cluster_id):
        raise ConcurrentChangeError
