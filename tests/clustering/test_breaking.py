import pytest
from django.utils import timezone

from clustering.breaking import find_breaking
from clustering.models import Cluster
from tests.organizer.news import event, report

pytestmark = pytest.mark.django_db


def breaking():
    return [(Cluster.objects.get(pk=pk).headline, gained) for pk, gained in find_breaking(timezone.now())]


def test_clusters_that_outlets_take_up_quickly_are_breaking_fastest_first():
    event("Fire", outlets=3)
    event("Quake", outlets=5)
    event("Fair", outlets=2)
    event("Yesterday's storm", outlets=8, hours_ago=20)
    assert breaking() == [("Quake", 5), ("Fire", 3)]


def test_reprints_and_outlets_that_return_are_no_gain():
    storm = event("Storm", outlets=3, hours_ago=20)
    original = storm.memberships.first().story
    for number in range(3):
        report(storm, "Storm again", outlet=f"Outlet {number}")
        copy = report(storm, "Storm", outlet=f"Copier {number}")
        copy.memberships.update(reprint_of=original)
    assert breaking() == []


def test_stragglers_on_a_big_old_event_are_not_breaking():
    storm = event("Storm", outlets=9, hours_ago=20)
    for number in range(3):
        report(storm, "Storm", outlet=f"Weekly {number}")
    assert breaking() == []


def test_the_bar_rises_where_many_outlets_are_usual():
    for number in range(30):
        Cluster.objects.filter(pk=event(f"Old {number}", hours_ago=30).pk).update(outlet_count=6)
    event("Fire", outlets=4)
    event("Quake", outlets=6)
    assert breaking() == [("Quake", 6)]
