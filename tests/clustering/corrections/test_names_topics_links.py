from dataclasses import replace

import pytest

from clustering.corrections.clusters import rename_cluster
from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.links import add_link, remove_link
from clustering.corrections.stories import add_stories, split_cluster
from clustering.corrections.topics import create_topic, move_cluster, rename_topic
from clustering.corrections.undo import undo_correction
from clustering.links import links_of
from clustering.models import Cluster, KeepApart, Topic, TopicCentroid
from tests.clustering.corrections.editors import arrangement, home, ids, wording
from tests.clustering.news import cluster, stories, story


def stored(cluster_id):
    return Cluster.objects.get(pk=cluster_id)


def shown_links(cluster_id):
    return [(link.kind, link.cluster.pk) for link in links_of(stored(cluster_id))]


def test_a_name_lasts_through_batches_until_it_is_undone(editor, news):
    fire, _, _ = news
    first, second = rename_cluster(editor, fire, "Fire"), rename_cluster(editor, fire, "The great fire")
    cluster(story("fire", 4), story("fire", 5))
    assert stored(fire).headline == "The great fire"
    with pytest.raises(ConflictError, match="Undo that first"):
        undo_correction(editor, first.pk)
    undo_correction(editor, second.pk)
    assert stored(fire).headline == "Fire"
    undo_correction(editor, first.pk)
    assert stored(fire).headline == stored(fire).headline_story.title


def test_a_name_outlasts_a_merge_by_the_engine(editor, db):
    cluster(*stories(["fire"], 4))
    fire = home("fire-0")
    part = split_cluster(editor, fire, ids("fire-2", "fire-3")).cluster_id
    rename = rename_cluster(editor, part, "The great fire")
    KeepApart.objects.all().delete()
    cluster(*[story("fire", number) for number in range(4, 8)])
    assert (home("fire-2"), stored(fire).headline) == (fire, "The great fire")
    undo_correction(editor, rename.pk)
    assert not stored(fire).renamed


def test_a_cluster_stays_in_the_topic_that_an_editor_chose(editor, news):
    fire, vote, _ = news
    former, chosen = stored(fire).topic_id, stored(vote).topic_id
    move = move_cluster(editor, fire, chosen)
    cluster(story("fire", 4), story("vote", 4))
    assert (stored(fire).topic_id, stored(fire).topic.cluster_count) == (chosen, 2)
    undo_correction(editor, move.pk)
    assert (stored(fire).topic_id, stored(fire).topic.cluster_count, stored(vote).topic.cluster_count) == (former, 1, 1)


def test_topics_are_created_and_renamed_and_both_can_be_undone(editor, news):
    fire, vote, _ = news
    before = arrangement()
    created = create_topic(editor, "A bad week", [fire, vote])
    with pytest.raises(ConflictError, match="already"):
        create_topic(editor, "a bad week")
    renamed = rename_topic(editor, created.topic_id, "A long week")
    cluster()
    assert (stored(vote).topic.name, stored(vote).topic.cluster_count) == ("A long week", 2)
    with pytest.raises(ConflictError, match="Undo that first"):
        undo_correction(editor, created.pk)
    undo_correction(editor, renamed.pk)
    assert Topic.objects.get(pk=created.topic_id).name == "A bad week"
    undo_correction(editor, created.pk)
    assert arrangement() == before


def test_a_name_or_a_change_of_topic_touches_no_extract_and_no_other_headline(editor, news):
    fire, vote, fair = news
    for number in range(4, 9):
        cluster(story("fire", number), story("vote", number))

    def texts():
        return [(each["headline_story"], each["extract"], each["terms"]) for each in wording()]

    before = texts()
    rename_cluster(editor, fire, "Fire")
    move_cluster(editor, fair, stored(vote).topic_id)
    create_topic(editor, "Fires", [fire])
    cluster()
    assert texts() == before
    assert TopicCentroid.objects.filter(topic__in=[stored(fire).topic_id, stored(vote).topic_id]).count() == 2


def test_undo_keeps_a_topic_named_as_its_one_cluster_is_now(editor, news):
    fire, _, _ = news
    rename = rename_cluster(editor, fire, "Fire")
    undo_correction(editor, split_cluster(editor, fire, ids("fire-2")).pk)
    assert stored(fire).topic.name == "Fire"
    addition = add_stories(editor, ids("vote-0"), fire)
    undo_correction(editor, rename.pk)
    undo_correction(editor, addition.pk)
    assert stored(fire).topic.name == stored(fire).headline != "Fire"


def test_the_address_of_an_undone_topic_leads_to_where_its_cluster_went(editor, news):
    fire, _, _ = news
    created = create_topic(editor, "A bad week", [fire])
    undo_correction(editor, created.pk)
    assert Topic.objects.get(pk=created.topic_id).survivor == stored(fire).topic
    assert not Topic.objects.filter(curated=True).exists()


def test_undo_does_not_bring_back_a_headline_that_its_outlet_has_corrected(editor, db):
    told = [story("fire", number, url=f"https://example.com/{number}") for number in range(3)]
    cluster(*told)
    fire = home("fire-0")
    split = split_cluster(editor, fire, ids("fire-2"))
    cluster(*(replace(each, title=f"{each.title} corrected") for each in told))
    undo_correction(editor, split.pk)
    cluster()
    assert stored(fire).headline.endswith("corrected")


def test_a_cause_shows_as_an_effect_from_the_other_end(editor, news):
    fire, vote, _ = news
    added = add_link(editor, vote, fire, "cause", "The fire forced the vote.")
    assert (shown_links(vote), shown_links(fire)) == ([("cause", fire)], [("effect", vote)])
    for kind in ("cause", "effect"):
        with pytest.raises(ConflictError, match="linked already"):
            add_link(editor, fire, vote, kind)
    with pytest.raises(CorrectionError, match="kind of link"):
        add_link(editor, fire, vote, "cousin")
    removed = remove_link(editor, fire, vote, "effect")
    assert shown_links(vote) == []
    undo_correction(editor, removed.pk)
    assert links_of(stored(vote))[0].evidence == "The fire forced the vote."
    undo_correction(editor, added.pk)
    assert shown_links(vote) == []


def test_an_automatic_link_can_be_removed_and_brought_back(editor, news):
    fire, _, _ = news
    part = split_cluster(editor, fire, ids("fire-2", "fire-3")).cluster_id
    cluster()
    [(kind, other)] = shown_links(fire)
    removed = remove_link(editor, fire, other, kind)
    assert shown_links(fire) == shown_links(part) == []
    undo_correction(editor, removed.pk)
    assert shown_links(fire) == [(kind, part)]
