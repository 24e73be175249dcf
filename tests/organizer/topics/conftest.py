import pytest

from clustering.models import Cluster, Topic
from clustering.topics.summaries import summarise_topics
from tests.organizer.news import event


@pytest.fixture
def add_topic(db):
    """Makes a topic from the outlet counts of its events by headline. Each event is later than those before it."""
    hours_ago = iter(range(200, 0, -1))

    def add(parent, events, **story):
        made = [event(headline, outlets, next(hours_ago), **story) for headline, outlets in events.items()]
        topic = made[0].topic_id
        Cluster.objects.filter(pk__in=[each.pk for each in made]).update(topic=topic)
        Topic.objects.filter(pk=topic).update(parent=parent, subject="sport")
        summarise_topics([each.topic_id for each in made])
        return Topic.objects.get(pk=topic)

    return add


@pytest.fixture
def wall(add_topic):
    """A storyline with two chapters and a lone event, then those three topics."""
    parent = Topic.objects.create(is_parent=True)
    collapse = add_topic(parent, {"Quake": 2, "Crack": 1, "Fall": 4, "Rescue": 3})
    lone = add_topic(parent, {"Concert": 1})
    inquiry = add_topic(parent, {"Judge": 1, "Fraud": 2})
    Topic.objects.filter(pk=parent.pk).update(name="<b>Harbour</b> wall")
    parent.refresh_from_db()
    return parent, collapse, inquiry, lone
