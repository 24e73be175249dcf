"""Made-up storylines: their events share a few names and words, and each has many of its own."""

import random

from clustering.models import Cluster
from tests.clustering.news import membership, rare_words, story


def episode(storyline, day, number=0):
    told = story(f"{storyline}{day}", number, hours=24 * day + number)
    names = [word.title() for word in rare_words(storyline, 4)]
    words = [*names, *rare_words(f"{storyline} theme", 6)]
    chance = random.Random(told.id)
    background = " ".join(f"The {' and the '.join(chance.sample(words, 5))}." for _ in range(4))
    return story(
        f"{storyline}{day}",
        number,
        hours=24 * day + number,
        title=f"{names[0]} {names[1]} {told.title}",
        text=f"The {names[0]} {names[1]} said. {background} {told.text}",
    )


def cluster_of(name):
    return Cluster.objects.select_related("topic").get(pk=membership(f"{name}-0").cluster_id)


def topic_of(name):
    return cluster_of(name).topic
