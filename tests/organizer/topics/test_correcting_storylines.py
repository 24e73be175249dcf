import pytest

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.storylines import create_storyline, move_topic
from clustering.corrections.topics import move_cluster, rename_topic
from clustering.corrections.undo import undo_correction
from clustering.models import Topic
from tests.clustering.corrections.editors import make_editor


@pytest.fixture
def editor(client, db):
    user = make_editor("ada")
    client.force_login(user)
    return user


def topics():
    return list(Topic.objects.filter(cluster_count__gt=0).order_by("pk").values())


def stored(topic):
    return Topic.objects.get(pk=topic.pk)


def test_every_change_is_undone_exactly(editor, wall, add_topic):
    parent, collapse, inquiry, lone = wall
    apart = add_topic(None, {"Chess": 1})
    steps = [
        lambda: move_topic(editor, collapse.pk, None),
        lambda: move_topic(editor, apart.pk, parent.pk),
        lambda: create_storyline(editor, inquiry.pk),
        lambda: move_topic(editor, lone.pk, stored(inquiry).parent_id),
        lambda: rename_topic(editor, parent.pk, "The wall"),
        lambda: move_cluster(editor, apart.clusters.get().pk, collapse.pk),
    ]
    made = [(topics(), step()) for step in steps]
    assert (stored(parent).cluster_count, stored(lone).parent.cluster_count) == (0, 3)
    assert stored(collapse).parent_fixed and stored(collapse).parent is None
    for before, correction in reversed(made):
        undo_correction(editor, correction.pk)
        assert topics() == before, correction


def test_undo_waits_for_later_corrections_of_the_topic_or_the_new_storyline(editor, wall):
    _, collapse, inquiry, _ = wall
    created = create_storyline(editor, collapse.pk, "Quakes")
    new = stored(collapse).parent_id
    for later in (
        lambda: move_topic(editor, collapse.pk, None),
        lambda: move_topic(editor, inquiry.pk, new),
        lambda: rename_topic(editor, new, "Tremors"),
    ):
        correction = later()
        with pytest.raises(ConflictError, match="Undo that first"):
            undo_correction(editor, created.pk)
        undo_correction(editor, correction.pk)
    undo_correction(editor, created.pk)
    assert Topic.objects.get(pk=new).survivor == collapse


def test_impossible_and_stale_moves_are_refused(editor, wall):
    parent, collapse, inquiry, lone = wall
    seen = create_storyline(editor, lone.pk, "Music").pk - 1
    before = topics()
    for message, refused in {
        "Choose one of its topics": lambda: move_cluster(editor, lone.clusters.get().pk, parent.pk),
        "cannot be put in another": lambda: create_storyline(editor, parent.pk),
        "is not a storyline": lambda: move_topic(editor, collapse.pk, inquiry.pk),
        "It is in": lambda: move_topic(editor, collapse.pk, parent.pk),
        "There is a storyline named": lambda: create_storyline(editor, collapse.pk, "music"),
        "meanwhile been moved": lambda: move_topic(editor, lone.pk, None, seen),
    }.items():
        with pytest.raises(CorrectionError, match=message):
            refused()
    assert topics() == before


def test_an_editor_moves_a_topic_on_its_page(client, editor, wall):
    parent, collapse, *_ = wall
    url = f"/topics/{collapse.pk}/storyline/"
    assert url in client.get(f"/topics/{collapse.pk}/").text
    assert "out of the storyline" in client.post(url, {"out": ""}, follow=True).text
    assert client.get(url).context["topics"] == client.get(url, {"find": "fraud"}).context["topics"] == [parent]
    client.post(url, {"name": "Quakes"})
    assert "Rename" in client.get(f"/topics/{stored(collapse).parent_id}/").text
    offered = client.get(f"/clusters/{wall[3].clusters.get().pk}/topic/", {"find": "Quakes"}).context["topics"]
    assert not any(each.is_parent for each in offered)
    client.post(url, {"target": parent.pk})
    assert stored(parent).cluster_count == 7
