"""What is filed outlasts whatever happens to the shared news."""

import pytest

from clustering.changes import changing_clusters
from clustering.corrections import stories as corrections
from clustering.corrections.clusters import merge_clusters
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster
from organizer.briefings.gathering import brief_folder
from organizer.folders.contents import filings_of
from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.folders.moving import copy
from organizer.folders.timeline import describe_moments, moments_in
from organizer.models import Folder, Profile
from organizer.profiles.updates import create_profile
from organizer.visibility.mutes import Mutes
from scraper.models import Source, Story
from scraper.sources.removal import remove_source
from scraper.stories.removal import delete_stories
from tests.clustering.corrections.editors import make_editor
from tests.organizer.folders.dossier import contents, entries_in
from tests.organizer.news import event, merge, report, split


@pytest.fixture
def folder(reader):
    return create_folder(reader, "Dossier")


def headed(headline):
    cluster = event(headline, hours_ago=5, text="Crews came.\nThe quay is shut.")
    cluster.headline_story = cluster.memberships.get().story
    cluster.save()
    return cluster


def move_stories(stories, source, target):
    with changing_clusters() as changed:
        source.memberships.filter(story__in=stories).update(cluster=target)
        changed.update([source.pk, target.pk])


def cited(folder):
    return [[story.title for story in point.stories] for point in brief_folder(folder).points]


def test_merged_clusters_are_one_row_with_both_notes_until_the_merge_is_undone(client, folder):
    fire, blaze = event("Fire"), event("Blaze")
    file_items(folder, clusters=[fire], note="One")
    file_items(folder, clusters=[blaze], note="Two")

    merge(blaze, fire)

    assert contents(folder) == {"Fire": ["Two", "One"]}
    assert "merged since" in client.get(folder.get_absolute_url()).text
    Cluster.objects.filter(pk=blaze.pk).update(merged_into=None)
    assert contents(folder) == {"Fire": ["One"], "Blaze": ["Two"]}


def test_a_cluster_filed_while_an_editor_has_merged_another_into_it_keeps_its_own_note(folder):
    editor, fire, blaze = make_editor("ada"), headed("Fire"), headed("Blaze")
    file_items(folder, clusters=[blaze], note="One")
    merged = merge_clusters(editor, blaze.pk, fire.pk)
    Cluster.objects.filter(pk=fire.pk).update(headline_story=blaze.headline_story)
    file_items(folder, clusters=[fire], note="Two")
    file_items(folder, clusters=[fire], note="Three")

    undo_correction(editor, merged.pk)

    assert contents(folder) == {"Blaze": ["One"], "Fire": ["Two\n\nThree"]}


@pytest.mark.parametrize("by_editor", [True, False])
def test_an_item_goes_with_its_headline_unless_an_editor_moved_that_and_links_to_the_rest(client, folder, by_editor):
    fire, other = headed("Fire"), event("Other")
    report(fire, "Smoke")
    file_items(folder, clusters=[fire], note="Mine")

    if by_editor:
        corrections.move_stories(make_editor("ada"), fire.pk, [fire.headline_story_id], other.pk)
    else:
        split([fire.headline_story], other)

    [entry] = entries_in(folder)
    shown, linked = (fire, other) if by_editor else (other, fire)
    assert (entry.cluster.pk, entry.split_off.pk, entry.notes) == (shown.pk, linked.pk, ["Mine"])
    assert [len(filings_of("cluster", each.pk)) for each in (shown, linked)] == [1, 0]
    assert "Part of it is now in" in client.get(folder.get_absolute_url()).text


def test_an_item_follows_the_stories_of_a_cluster_that_was_emptied(folder):
    fire, other = headed("Fire"), event("Other")
    file_items(folder, clusters=[fire], note="Mine")

    move_stories([fire.headline_story], fire, other)

    assert not Cluster.objects.filter(pk=fire.pk).exists()
    assert [(entry.cluster.pk, entry.notes) for entry in entries_in(folder)] == [(other.pk, ["Mine"])]
    delete_stories(Story.objects.filter(title="Fire"))
    assert cited(folder) == [["Fire", "Other"]]


@pytest.mark.parametrize("with_stories", [False, True])
def test_removing_a_source_leaves_items_notes_and_citations(client, reader, folder, with_stories):
    fire, absorbed, strike = headed("Fire"), event("Blaze", hours_ago=2), headed("Strike")
    source = Source.objects.create(url="https://courier.example/feed")
    Story.objects.update(source=source, url="https://courier.example/a")
    file_items(folder, clusters=[absorbed], note="On the cluster")
    [item] = file_items(folder, stories=[Story.objects.get(pk=strike.headline_story_id)], note="On the story")
    merge(absorbed, fire)

    remove_source(source, with_stories=with_stories)
    copy(reader, None, folders=[folder])

    assert Cluster.objects.exists() != with_stories
    for each in Folder.objects.all():
        assert sorted(contents(each).values()) == [["On the cluster"], ["On the story"]]
        assert cited(each) == [["Fire", "Blaze"], ["Strike"]]
        timeline = describe_moments(moments_in([each.pk], Mutes()), Mutes())
        assert [entry.title for entry in timeline] == ["Blaze", "Strike", "Fire"]
    assert ("this is your copy" in client.get(folder.get_absolute_url()).text) == with_stories
    assert ("<p>The quay is shut.</p>" in client.get(item.get_absolute_url()).text) == with_stories


def test_an_administrator_can_delete_a_filed_story_and_the_reader_keeps_a_copy(admin_client, folder):
    story = headed("Fire").headline_story
    [item] = file_items(folder, stories=[story])

    admin_client.post(f"/admin/scraper/story/{story.pk}/delete/", {"post": "yes"})

    assert not Story.objects.exists()
    assert item.kept_stories.get().text == story.text


def test_the_note_on_a_deleted_profile_stays_under_its_last_name(client, reader, folder):
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    file_items(folder, profiles=[profile], note="Weekly")
    client.post(f"{profile.get_absolute_url()}edit/", {"name": "Docks", "query": "harbour"})

    profile.delete()

    assert contents(folder) == {"Docks": ["Weekly"]}
    assert "This profile has been deleted" in client.get(folder.get_absolute_url()).text
    assert brief_folder(folder).sections[0].notes == ["Weekly"]
