import pytest
from django.core.cache import cache

from clustering.links import links_of
from clustering.links.names import find_names
from clustering.models import Cluster, Link, Topic
from tests.organizer.news import event, merge, report

pytestmark = pytest.mark.django_db


def told(headline, terms, hours_ago=1, topic=None):
    cluster = event(headline, hours_ago=hours_ago)
    topic = topic or cluster.topic
    Cluster.objects.filter(pk=cluster.pk).update(terms=terms.split(), topic=topic)
    Topic.objects.filter(pk=topic.pk).update(cluster_count=topic.clusters.count())
    return Cluster.objects.get(pk=cluster.pk)


def shown(cluster):
    return {link.label: link.cluster for link in links_of(Cluster.objects.get(pk=cluster.pk))}


@pytest.fixture
def thread():
    vote = told("Crews vote to strike", "ferry strike vote", 100)
    return (
        vote,
        told("Ferries stop", "ferry strike stop", 52, vote.topic),
        told("A deal", "ferry deal pay", 1, vote.topic),
    )


def test_a_cluster_links_to_what_came_before_and_after_with_evidence(thread):
    vote, stop, deal = thread
    assert shown(stop) == {"Earlier": vote, "Later": deal}
    assert links_of(stop)[0].evidence == "In this topic, 2\xa0days earlier. Both are about “ferry” and “strike”."


def test_events_that_run_side_by_side_are_on_the_same_day(thread):
    stop = thread[1]
    airlift = told("Island airlift", "ferry island airlift", 52, stop.topic)
    Cluster.objects.filter(pk=airlift.pk).update(first_published=stop.first_published)
    assert shown(stop)["Same day"] == airlift


def test_overflow_links_to_the_full_cluster_and_back():
    full = told("Flood", "flood")
    overflow = told("More flood", "water", topic=full.topic)
    Cluster.objects.filter(pk=overflow.pk).update(continues=full)
    assert (shown(overflow), shown(full)) == ({"Earlier": full}, {"Later": overflow})


def test_other_topics_are_linked_by_people_place_and_subject():
    own = told("Ada Quill closes a leaking reservoir in Kandahar", "reservoir leaking Quill Kandahar closes")
    person = told("A prize for Ada Quill", "prize Quill medal")
    place = told("A fair in Kandahar", "fair Kandahar stalls")
    subject = told("Town closes leaking reservoir", "reservoir leaking closes town")
    told("Ada Quill and Kandahar are mentioned in passing", "opera season tenor")
    assert shown(own) == {
        "Same people or organisation: Ada Quill": person,
        "Same place: Kandahar": place,
        "Similar subject": subject,
    }


def test_a_country_or_a_title_is_not_a_name_to_link_by():
    text = "Prime Minister Ada Quill flew to a summit in France, and a fire began near Port Alder."
    names = find_names("", text, ["Quill", "France", "Alder"], "en")
    assert (names.people, names.places) == (["Ada Quill"], ["Port Alder"])


def test_an_editors_link_shows_at_both_ends_and_follows_merges():
    cause, effect, wider = told("Line falls", "line"), told("Fire starts", "fire"), told("Fire spreads", "blaze")
    Link.objects.create(origin=effect, target=cause, kind=Link.Kind.CAUSE, note="The inquiry says so.")
    merge(effect, wider)
    assert (shown(wider), shown(cause)) == ({"Cause": cause}, {"Effect": wider})
    assert links_of(cause)[0].evidence == "The inquiry says so."
    merge(cause, wider)
    assert shown(wider) == {}


def test_a_removed_link_stays_away_at_both_ends(thread):
    vote, stop, deal = thread
    assert "Earlier" in shown(stop)
    Link.objects.create(origin=stop, target=vote, kind=Link.Kind.EARLIER, suppressed=True)
    assert shown(stop) == {"Later": deal}
    report(stop, "Ferries still stopped", 51)
    assert shown(stop) == {"Later": deal}
    assert stop not in shown(vote).values()


def test_a_cluster_that_has_since_merged_is_not_linked(thread):
    vote, stop, deal = thread
    assert shown(stop)["Later"] == deal
    merge(deal, vote)
    assert deal not in shown(stop).values()


def test_a_name_that_is_all_over_the_news_links_nothing():
    own = told("Ada Quill opens a bridge", "Quill bridge opens Ada")
    told("Ada Quill sacks a minister", "Quill sacks minister Ada")
    assert list(shown(own)) == ["Same people or organisation: Ada Quill"]

    for subject in ("tariffs", "golf", "pardons", "wine"):
        told(f"What Ada Quill thinks of {subject}", f"{subject} thinks opinion")
    cache.clear()

    assert shown(own) == {}


def test_a_name_that_fills_only_its_own_storyline_still_links():
    own = told("Ada Quill is nominated", "Quill nominated court")
    for step in ("hearing", "vote", "protest", "delay", "inquiry", "oath"):
        told(f"The {step} for Ada Quill", f"Quill {step}", 5, own.topic)
    prize = told("A prize for Ada Quill", "prize Quill medal")
    assert shown(own)["Same people or organisation: Ada Quill"] == prize


def test_a_common_name_is_no_evidence_of_a_subject_or_within_a_topic():
    own = told("Quill closes a reservoir", "Quill reservoir closes")
    told("Quill visits a school", "Quill visits school", 50, own.topic)
    told("Reservoir bar closes, says Quill", "reservoir closes Quill bar")
    assert set(shown(own)) == {"Earlier", "Similar subject"}

    for subject in ("tariffs", "golf", "pardons", "wine"):
        told(f"Quill on {subject}", f"{subject} Quill")
    cache.clear()

    assert shown(own) == {}


def test_a_phrase_that_stories_also_write_in_lower_case_is_no_name():
    own = told("Mayor rails at the Fake News again", "Fake News mayor")
    other = told("A ban on Fake News is proposed", "Fake News ban")
    report(other, "A ban is proposed", text="The bill defines fake news, and fines those who spread fake news.")
    assert shown(own) == {}


def test_shared_names_alone_make_no_similar_subject():
    own = told("Harnik, Andrews and Quill arrive", "Harnik Andrews Quill arrive")
    told("Quill, Harnik and Andrews disagree", "Quill Harnik Andrews disagree")
    assert shown(own) == {}


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("They met President Quill today.", []),
        ("They met Mr Quill and Judge Quill today.", []),
        ("They met President Ada Quill today.", ["Ada Quill"]),
        ("They met the Senate Judiciary Committee today.", ["Senate Judiciary Committee"]),
    ],
)
def test_a_name_must_be_whole_enough_to_mean_one_person_or_body(text, people):
    assert find_names("", text, ["Quill", "Committee"], "en").people == people
