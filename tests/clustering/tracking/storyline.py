"""An invented storyline among other news, clustered by the real engine."""

from datetime import timedelta

from django.utils import timezone

from tests.clustering.news import cluster, membership, story

REPORTS = {
    "crack": "Engineers close the north quay at Port Alder after a crack opens in the Karsholm harbour wall.",
    "inquiry": "Judge Ilse Marrow will lead an inquiry into the cracked Karsholm harbour wall at Port Alder.",
    "contract": "Contractor Brandvik tells the Marrow inquiry of cheap concrete in the Karsholm harbour wall.",
    "regatta": "Port Alder cancels its summer regatta and moves the yachts out of Karsholm harbour.",
    "verdict": "The Marrow inquiry blames Brandvik for the Karsholm harbour wall and the closed Port Alder quay.",
}
DAYS_AGO = {"crack": 100, "inquiry": 75, "contract": 50, "regatta": 25, "verdict": 0}


def report(name, number=0):
    published = timezone.now() - timedelta(days=DAYS_AGO[name], minutes=60 - number)
    return story(name, number, title=REPORTS[name], text="", published=published)


def publish_storyline():
    """All but the verdict, which a test can let arrive later. Returns each event's cluster."""
    names = [name for name in REPORTS if name != "verdict"]
    others = [story(f"other {days}", published=timezone.now() - timedelta(days=days)) for days in range(1, 130, 7)]
    cluster(*others, *map(report, names))
    clusters = {name: membership(f"{name}-0").cluster for name in names}
    assert len(set(clusters.values())) == len(names)
    return clusters
