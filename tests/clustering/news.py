"""Made-up news for tests: each event has its own rare words, which its stories mix with everyday ones."""

import random
from datetime import UTC, datetime, timedelta

from clustering.models import Membership
from clustering.writer.run import cluster_waiting
from scraper.items import StoryRecord
from scraper.store import store_imported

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


def story(event, number=0, hours=None, **fields):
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
