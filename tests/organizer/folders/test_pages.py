import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.models import Membership
from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.folders.moving import copy, move
from organizer.models import Folder, Mute, Profile
from organizer.profiles.updates import create_profile
from tests.organizer.folders.dossier import contents, nest, paths
from tests.organizer.news import event, merge, report


@pytest.fixture
def inbox(reader):
    """It holds a folder and two clusters."""
    inbox, _ = nest(reader, "Inbox", "Inner")
    file_items(inbox, clusters=[event("Fire"), event("Strike")], note="Mine")
    return inbox


def press(client, folder, action, **fields):
    url = folder.get_absolute_url() if folder else "/folders/"
    return client.post(f"{url}arrange/", {"action": action} | fields, follow=True)


def test_several_things_are_cut_and_stay_put_until_they_are_pasted_once(client, reader, inbox):
    target = create_folder(reader, "Target")

    page = press(client, inbox, "cut", items=[item.pk for item in inbox.items.all()], folders=inbox.children.get().pk)

    assert "Cut 1 folder and 2 items" in page.text
    assert len(contents(inbox)) == 2
    assert "Paste here" not in press(client, target, "paste").text
    assert (contents(inbox), contents(target)) == ({}, {"Fire": ["Mine"], "Strike": ["Mine"]})
    assert paths(reader) == ["Inbox", "Target", "Target › Inner"]
    assert "nothing to paste" in press(client, inbox, "paste").text


def test_what_is_copied_can_be_pasted_in_several_places(client, reader, inbox):
    targets = nest(reader, "A", "B")
    press(client, inbox, "copy", everything="on")
    for target in targets:
        press(client, target, "paste")

    assert [len(contents(folder)) for folder in (inbox, *targets)] == [2, 2, 2]
    assert Folder.objects.filter(name="Inner").count() == 3


@pytest.mark.parametrize("action", ["cut", "copy"])
def test_a_paste_reports_only_what_it_changed(client, reader, inbox, action):
    fire, target = inbox.items.get(title="Fire"), create_folder(reader, "Target")
    press(client, inbox, action, items=fire.pk)

    page = press(client, inbox, "paste").text

    assert "Nothing changed: “Fire” is there already" in page and "Pasted" not in page
    assert "Pasted “Fire”" in press(client, target, "paste").text
    assert "Nothing changed" in press(client, target, "move_to", everything="on", target=target.pk).text


def test_a_refused_paste_says_why_and_keeps_the_clipboard(client, inbox):
    press(client, None, "cut", folders=inbox.pk)

    page = press(client, inbox.children.get(), "paste")

    assert "cannot go inside itself" in page.text
    assert "Paste here" in page.text


def test_moving_takes_one_step_and_needs_a_choice(client, reader, inbox):
    inner = inbox.children.get()
    assert "Tick something" in press(client, inbox, "move_to", target=inner.pk).text
    assert "Choose the folder" in press(client, inbox, "move_to", folders=inner.pk, target="").text

    press(client, inbox, "move_to", folders=inner.pk, target=0)

    assert paths(reader) == ["Inbox", "Inner"]


def test_removing_asks_first(client, reader, inbox):
    inner = inbox.children.get()
    assert "Remove “Inner”?" in press(client, inner, "remove", folders=inner.pk).text
    assert len(paths(reader)) == 2

    page = press(client, inner, "remove_for_good", folders=f"{inner.pk} ")

    assert (paths(reader), page.context["folder"]) == (["Inbox"], inbox)


def test_the_menu_files_in_one_click_and_knows_it_after_a_merge(client, inbox):
    flood, storm = event("Flood"), event("Storm")

    page = client.post(f"/folders/add/now/?cluster={flood.pk}", {"folder": inbox.pk, "next": "/latest/"})
    assert "filed here" not in client.get(f"/clusters/{storm.pk}/").text
    merge(flood, storm)

    assert page.url == "/latest/"
    assert "filed here" in client.get(f"/clusters/{storm.pk}/").text


def test_the_full_form_makes_a_folder_and_a_refusal_keeps_what_was_typed(client, reader, inbox):
    profile = create_profile(Profile(owner=reader, name="Docks", query="harbour"))
    url, form = f"/folders/add/?profile={profile.pk}", {"folder": inbox.pk, "note": "Line one\r\nLine two"}

    refused = client.post(url, form | {"new_folder": "inner"})
    client.post(url, form | {"new_folder": "Ports", "next": "https://elsewhere.example/"})

    assert "already a folder" in refused.text
    assert "Line two" in refused.text
    assert contents(Folder.objects.get(name="Ports", parent=inbox)) == {"Docks": ["Line one\nLine two"]}


def test_tracking_starts_from_ticked_items_and_what_is_in_ticked_folders(client, reader, inbox):
    inner = inbox.children.get()
    assert "Tick at least one" in press(client, inbox, "track", folders=inner.pk).text
    file_items(inner, stories=[report(event("Flood"), "River rises")])

    page = press(client, inbox, "track", folders=inner.pk, items=inbox.items.get(title="Fire").pk)

    tracker = page.context["profile"]
    assert (tracker.is_tracker, tracker.name) == (True, "Inbox")
    assert sorted(example.story.title for example in tracker.examples.all()) == ["Fire", "River rises"]


def test_a_mute_does_not_hide_what_is_filed(client, reader, inbox):
    Mute.objects.create(user=reader, kind="word", text="fire")
    assert ">Fire</a>" in client.get(inbox.get_absolute_url()).text


def test_one_timeline_runs_across_clusters_and_inner_folders(client, reader):
    outer, inner = nest(reader, "Outer", "Inner")
    fire, strike = event("Fire", hours_ago=9), event("Strike", hours_ago=6)
    spreads, reprint = report(fire, "Fire spreads", 3), report(fire, "Reprint", 2)
    Membership.objects.filter(story=reprint).update(reprint_of=spreads)
    file_items(outer, clusters=[fire], stories=[spreads, report(event("Unfiled"), "Alone", 1)])
    file_items(inner, clusters=[fire, strike])

    page = client.get(f"/folders/{outer.pk}/timeline/?order=oldest")

    assert [each.title for each in page.context["entries"]] == ["Fire", "Strike", "Fire spreads", "Alone"]
    assert sum(page.context["timeline"].counts) == 4


def test_typed_and_scraped_markup_stays_text(client, reader):
    markup = "<i>x</i>"
    folder = create_folder(reader, markup, note=markup)
    create_folder(reader, markup, folder)
    cluster = event(markup, outlet=markup)
    item, _ = file_items(folder, clusters=[cluster], stories=[report(cluster, markup)], note=markup)
    press(client, folder, "copy", items=item.pk)
    here = folder.get_absolute_url()
    urls = ["/folders/", here, f"{here}timeline/", f"{here}edit/", f"{here}new/", item.get_absolute_url()]

    for page in [*map(client.get, urls), press(client, folder, "remove", everything="on")]:
        assert "&lt;i&gt;" in page.text
        assert markup not in page.text


def test_query_counts_do_not_grow_with_rows(client, reader):
    def count_queries(size):
        top, spare = create_folder(reader, f"Top {size}"), create_folder(reader, f"Spare {size}")
        for number in range(size):
            cluster = event(f"Harbour {size} {number}", outlets=2)
            for folder in (top, create_folder(reader, str(number), top)):
                file_items(folder, clusters=[cluster], stories=[report(cluster, "More")], note="Note")
        profile = create_profile(Profile(owner=reader, name="Docks", query="harbour"))
        file_items(top, profiles=[profile])
        here = top.get_absolute_url()
        urls = ["/folders/", here, f"{here}timeline/", f"{here}briefing.html", f"/profiles/{profile.pk}/briefing.csv"]
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(url).status_code for url in urls} == {200}
            copy(reader, spare, folders=[top])
            move(reader, spare, items=list(top.items.all()))
        return len(queries)

    count_queries(1)
    assert count_queries(2) == count_queries(7)
