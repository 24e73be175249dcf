import pytest
from django.urls import reverse

from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.models import Correction
from clustering.corrections.stories import move_stories
from clustering.models import Cluster, Membership
from organizer.corrections.urls import urlpatterns
from scraper.models import Story
from tests.clustering.corrections.editors import home, ids, make_editor
from tests.clustering.news import cluster, groups, rare_words, stories, story


@pytest.fixture
def news(db):
    cluster(*stories(["fire", "vote"], 3), story("fair"))
    return home("fire-0"), home("vote-0"), home("fair-0")


@pytest.fixture
def editor(client, db):
    user = make_editor("ada")
    client.force_login(user)
    return user


def addresses(cluster_id):
    known = {"cluster_id": cluster_id, "topic_id": Cluster.objects.get(pk=cluster_id).topic_id, "correction_id": 1}
    return [reverse(each.name, kwargs={name: known[name] for name in each.pattern.converters}) for each in urlpatterns]


def offered(response):
    return [suggestion.cluster.pk for suggestion in response.context["offered"]]


def test_readers_are_offered_no_corrections_and_refused_them(client, reader, news):
    for url in ("/", f"/clusters/{news[0]}/", f"/stories/{ids('fire-0')[0]}/"):
        assert "Correct" not in client.get(url).text
    for url in addresses(news[0]):
        assert client.get(url).status_code == client.post(url, {"target": news[1]}).status_code == 403


@pytest.mark.parametrize("junk", ["", "-1", "9" * 30, "\0(", "x" * 3000])
def test_junk_in_any_field_gets_a_page(client, editor, news, junk):
    form = dict.fromkeys(["story", "target", "kind", "find", "seen", "onward", "cluster", "page"], junk)
    for url in addresses(news[0]):
        assert client.get(url, form).status_code in (200, 405), url
        assert client.post(url, form).status_code in (200, 302, 409), url
    assert not Correction.objects.exists()


def test_a_correction_says_what_it_did_and_offers_undo(client, editor, news):
    fire, _, _ = news
    page = client.post(f"/clusters/{fire}/stories/", {"story": ids("fire-2"), "name": "<b>Smoke"}, follow=True)
    undo = f"/corrections/{Correction.objects.get().pk}/undo/"
    assert undo in page.text and "An editor placed it here." in page.text
    client.post(f"/clusters/{home('fire-2')}/rename/", {"name": "<i>Ash"})
    history = client.get("/corrections/").text
    assert "&lt;b&gt;Smoke" in history and "<b>Smoke" not in history and "<i>Ash" not in history

    page = client.post(undo, {"next": f"/clusters/{home('fire-2')}/"}, follow=True)
    assert page.context["detail"].cluster.pk == fire
    assert "Undone: Split" in page.text and "An editor placed" not in page.text


def test_the_likeliest_target_is_suggested_and_any_other_can_be_found(client, editor, news):
    fire, vote, fair = news
    move_stories(editor, fire, ids("fire-2"), vote)
    client.post(f"/clusters/{fire}/stories/remove/", {"story": ids("fire-1")})
    rename_cluster(editor, fair, "County show")
    cluster()
    assert offered(client.get(f"/clusters/{home('fire-1')}/merge/"))[0] == fire
    onward = client.post(f"/clusters/{vote}/stories/", {"story": ids("fire-2"), "onward": "move_stories"}, follow=True)
    assert set(offered(onward)) == {fire, home("fire-1")}
    for words in (rare_words("fair", 1)[0], "county"):
        assert offered(client.get(f"/clusters/{fire}/merge/", {"find": words})) == [fair]
    assert client.get(f"/clusters/{fire}/merge/", {"find": "(fair"}).context["search_error"]


def test_a_selection_is_kept_from_search_to_search(client, editor, news):
    form = {"story": ids("fire-1"), "find": rare_words("fair", 1)[0], "name": "Both"}
    page = client.post("/clusters/new/", form | {"search": ""}, follow=True)
    listed = [[report.story_id for report in page.context[name]] for name in ("selection", "found")]
    assert listed == [ids("fire-1"), ids("fair-0")]
    client.post("/clusters/new/", form | {"story": ids("fire-1", "fair-0")})
    assert ["fair-0", "fire-1"] in groups()


def test_a_stale_form_is_shown_again_with_what_was_typed(client, editor, news):
    url = f"/clusters/{news[0]}/rename/"
    seen = client.get(url).context["seen"]
    rename_cluster(make_editor("ben"), news[0], "Fire")
    refused = client.post(url, {"name": "Blaze", "seen": seen})
    assert refused.status_code == 409
    assert "(by ben)" in refused.text and 'value="Blaze"' in refused.text
    client.post(url, {"name": "Blaze", "seen": refused.context["seen"]})
    assert Cluster.objects.get(pk=news[0]).headline == "Blaze"


def test_a_form_for_a_cluster_merged_meanwhile_moves_to_the_survivor(client, editor, news):
    fire, vote, _ = news
    merge_clusters(make_editor("ben"), fire, vote)
    refused = client.post(f"/clusters/{fire}/stories/", {"story": ids("fire-1")})
    assert "has meanwhile become part of" in refused.text
    assert f'action="/clusters/{vote}/stories/"' in refused.text
    assert f'value="{ids("fire-1")[0]}" checked' in refused.text


def test_topics_and_links_are_corrected_from_their_pages(client, editor, news):
    fire, vote, _ = news
    client.post(f"/clusters/{fire}/topic/", {"name": "A bad week"})
    [topic] = client.get(f"/clusters/{vote}/topic/", {"find": "bad week"}).context["topics"]
    client.post(f"/clusters/{vote}/topic/", {"target": topic.pk})
    page = client.post(f"/topics/{topic.pk}/rename/", {"name": "A long week"}, follow=True)
    assert (page.context["topic"].name, page.context["topic"].cluster_count) == ("A long week", 2)

    url, link = f"/clusters/{vote}/links/", {"target": fire, "kind": "cause"}
    client.post(url, link)
    assert [link.label for link in client.get(url).context["links"]] == ["Cause"]
    client.post(url, link | {"remove": ""})
    assert client.get(url).context["links"] == []


def test_the_weakest_matches_can_be_listed_first(client, editor, news):
    Membership.objects.filter(story__imported_id="fire-1").update(score=0.01)
    reports = client.get(f"/clusters/{news[0]}/stories/?doubtful").context["reports"]
    assert Story.objects.get(pk=reports[0].story_id).imported_id == "fire-1"
