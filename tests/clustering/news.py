"""Made-up news for tests: each event has its own rare words, which its stories mix with everyday ones."""

import random
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
from django.db import transaction

from clustering.engine.detection.centroids import CENTROID
from clustering.engine.text.fingerprints import FINGERPRINT
from clustering.models import Cluster, Membership
from clustering.writer.run import cluster_waiting
from scraper.models import Arrival, Story
from scraper.parsing.items import StoryRecord
from scraper.stories.store import store_imported

START = datetime(2024, 3, 4, 9, tzinfo=UTC)
EVERYDAY = [
    "the",
    "of",
    "and",
    "to",
    "in",
    "said",
    "on",
    "for",
    "with",
    "that",
    "was",
    "by",
    "officials",
    "people",
    "after",
    "week",
    "told",
    "local",
    "report",
    "city",
]


def rare_words(seed, count):
    chance = random.Random(f"words {seed}")
    return ["".join(chance.choice("bdfgklmnprtvz") + chance.choice("aiou") for _ in range(4)) for _ in range(count)]


def story(event, /, number=0, hours=None, **fields):
    """One outlet's own telling of an event."""
    chance = random.Random(f"{event} {number}")
    names = [word.title() for word in rare_words(event, 4)]
    words = names * 2 + rare_words(f"{event} facts", 10)
    incidental = rare_words(f"{event} {number}", 8)
    sentences = []
    for _ in range(7):
        sentence = chance.sample(words, 5) + chance.sample(EVERYDAY, 6) + chance.sample(incidental, 1)
        chance.shuffle(sentence)
        sentences.append(f"The {' '.join(sentence)}.")
    usual = {
        "id": f"{event}-{number}",
        "url": "",
        "title": " ".join([*chance.sample(names, 3), *chance.sample(words[8:], 4)]),
        "text": " ".join(sentences),
        "published": START + timedelta(hours=number / 10 if hours is None else hours),
        "source": f"Outlet {event} {number}",
        "language": "en",
        "event": event,
    }
    return StoryRecord(**usual | fields)


def stories(events, each):
    return [story(event, number) for number in range(each) for event in events]


def cluster(*records, live=True):
    story_ids = store_imported(records, live=live)
    cluster_waiting()
    return story_ids


def membership(name):
    return Membership.objects.select_related("cluster").get(story__imported_id=name, main=True)


def groups():
    """The stories of each cluster, by imported id."""
    found = {}
    for cluster_id, name in Membership.objects.filter(main=True).values_list("cluster_id", "story__imported_id"):
        found.setdefault(cluster_id, []).append(name)
    return sorted(sorted(names) for names in found.values())


def muddled_news(seed):
    """Batches out of order of time, with blends of two events, reprints, cut texts and later edits."""
    chance = random.Random(seed)
    hours = {f"event {number}": chance.choice([0, 30, 24 * 19, 24 * 70]) for number in range(8)}
    told, batches = [], []
    for _ in range(10):
        batch = []
        for _ in range(chance.randint(1, 9)):
            event, other = chance.sample(sorted(hours), 2)
            number = len(told) + len(batch)
            new = story(event, number, hours[event] + chance.random() * 20, url=f"https://example.com/{number}")
            earlier = chance.choice(told or [new])
            forms = [
                replace(new, text=f"{new.text} {story(other, number).text}"),
                replace(new, text=new.text[: chance.choice([0, 80])]),
                replace(new, title=earlier.title, text=earlier.text, published=earlier.published),
                replace(earlier, title=new.title, text=new.text),
            ]
            batch.append(chance.choice([new] * 4 + forms))
        told += batch
        batches.append(batch)
    return batches


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def check_invariants(cap=150):
    assert not Arrival.objects.exists()
    mains = Membership.objects.filter(main=True)
    assert sorted(mains.values_list("story", flat=True)) == sorted(Story.objects.values_list("pk", flat=True))
    for each in Cluster.objects.all():
        members = list(each.memberships.all())
        if not each.is_live:
            assert not members and each.survivor.is_live and not hasattr(each, "centroid")
            continue
        originals = {member.story_id for member in members if member.main and not member.reprint_of_id}
        assert 0 < len(originals) <= 3 * cap
        assert each.story_count == len(members) == len({member.story_id for member in members})
        assert {member.reprint_of_id for member in members} - {None} <= originals
        assert {each.headline_story_id} <= originals
        assert set(np.frombuffer(each.centroid.fingerprints, FINGERPRINT)["story"].tolist()) == originals
        assert np.frombuffer(each.centroid.record, CENTROID)["size"][0] == len(originals)
