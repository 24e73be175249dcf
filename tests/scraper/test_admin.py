from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from scraper.models import Source, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT

SOURCES = "/admin/scraper/source/"
LISTS = [SOURCES, "/admin/scraper/story/", "/admin/scraper/fetchlog/"]


@pytest.fixture
def source(site, scrape):
    site.serve("/ferry", article_page("Ferry returns", FERRY_REPORT))
    added = add_source(site.serve("/feed", rss(item("Ferry <dialog> returns", "/ferry"), item("Choir", "/choir"))))
    scrape()
    return added


def act(client, action, *sources, **more):
    return client.post(SOURCES, {"action": action, "_selected_action": [each.pk for each in sources], **more})


def test_the_list_shows_and_filters_health(admin_client, source, site, scrape):
    failing = add_source(site.url("/nothing"))
    scrape()
    page = admin_client.get(SOURCES).text
    assert all(words in page for words in ("Working", "50%", "The server answered 404 Not Found."))

    Source.objects.filter(pk=source.pk).update(silent_after=timezone.now() - timedelta(days=1))
    for state, expected in [("failing", [failing]), ("silent", [source]), ("working", [])]:
        assert list(admin_client.get(SOURCES, {"health": state}).context["cl"].result_list) == expected


def test_a_paused_source_is_left_alone_until_resumed(admin_client, source, site, scrape):
    act(admin_client, "pause", source)
    act(admin_client, "fetch_now", source)
    site.requests.clear()
    scrape()
    assert not site.requests

    act(admin_client, "resume", source)
    assert Source.objects.filter(active=True, next_fetch_at__lte=timezone.now()).exists()


def test_testing_a_source_shows_its_stories_as_text_and_saves_nothing(admin_client, site):
    site.serve("/ferry", article_page("Ferry returns", FERRY_REPORT))
    form = {"url": site.serve("/feed", rss(item("Ferry <dialog> returns", "/ferry"))), "full_text": "on", "_test": "1"}

    page = admin_client.post(f"{SOURCES}add/", form).text

    assert all(words in page for words in ("Ferry &lt;dialog&gt; returns", "The island ferry returned", form["url"]))
    assert not Source.objects.exists()
    assert not Story.objects.exists()


def test_testing_a_saved_source_explains_a_failure_and_changes_nothing(admin_client, source, site):
    page = admin_client.post(f"{SOURCES}{source.pk}/change/", {"url": site.url("/nothing"), "_test": "1"}).text

    assert "404 Not Found" in page
    assert Source.objects.get().url == source.url


@pytest.mark.parametrize("button", ["_test", "_save"])
def test_bad_values_are_refused_by_field(admin_client, button):
    form = {
        "url": "no address",
        "link_selector": "a[",
        "include_pattern": "(",
        "time_zone": "Mars",
        "language": "English",
    }

    response = admin_client.post(f"{SOURCES}add/", {**form, button: "1"})

    assert set(response.context["adminform"].form.errors) == set(form)


def test_a_new_address_is_fetched_afresh(admin_client, source, other_site):
    admin_client.post(f"{SOURCES}{source.pk}/change/", {"url": other_site.host, "active": "on"})

    source.refresh_from_db()
    assert (source.host, source.kind, source.last_download_at) == (other_site.host, "", None)
    assert source.next_fetch_at <= timezone.now()


def test_removal_asks_first_and_kept_stories_are_not_stored_twice(admin_client, source, scrape):
    assert 'value="keep" checked' in admin_client.get(f"{SOURCES}{source.pk}/delete/").text
    assert "its 2 stories" in act(admin_client, "delete_selected", source).text

    admin_client.post(f"{SOURCES}{source.pk}/delete/", {"stories": "keep"})
    assert (Source.objects.count(), Story.objects.count()) == (0, 2)

    again = add_source(source.url)
    scrape()
    assert Story.objects.count() == again.stories.count() == 2


def test_removal_can_delete_the_stories_that_no_other_source_lists(admin_client, source, site, scrape):
    other = add_source(site.serve("/local", rss(item("Choir", "/choir"))))
    scrape()

    act(admin_client, "delete_selected", source, stories="delete")

    assert list(Story.objects.values_list("title", "source")) == [("Choir", other.pk)]


def test_opml_goes_in_and_out_without_passwords(admin_client):
    def upload(content):
        return admin_client.post(f"{SOURCES}import/", {"file": SimpleUploadedFile("sources.opml", content)})

    assert "not an OPML file" in upload(b"hello").text
    upload(
        b'<opml><body><outline text="World"><outline xmlUrl="https://a:secret@news.example/"/></outline></body></opml>'
    )

    assert Source.objects.get().category == "World"
    assert 'xmlUrl="https://news.example/"' in admin_client.get(f"{SOURCES}export/").text


def test_staff_who_may_only_view_can_do_nothing_else(client, django_user_model, source, site):
    viewer = django_user_model.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_source"))
    client.force_login(viewer)

    for path in ("add/", f"{source.pk}/change/", f"{source.pk}/delete/", "import/"):
        assert client.post(SOURCES + path, {"url": site.url(), "_test": "1", "stories": "keep"}).status_code == 403
    assert client.get(f"{SOURCES}{source.pk}/change/").status_code == 200


def test_a_story_is_found_by_address_or_headline_and_shows_its_error(admin_client, source, site):
    for query in (site.url("/choir?utm_source=mail"), "choi"):
        [story] = admin_client.get("/admin/scraper/story/", {"q": query, "source": source.pk}).context["cl"].result_list

    assert "404 Not Found. It will be tried again." in admin_client.get(f"/admin/scraper/story/{story.pk}/change/").text


def test_query_counts_do_not_grow_with_rows(admin_client, source, site, scrape):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            assert all(admin_client.get(path).status_code == 200 for path in LISTS)
        return len(queries)

    before = count_queries()
    for n in range(5):
        add_source(site.serve(f"/feed{n}", rss(item(f"Report {n}", f"/{n}"))))
    scrape()

    assert count_queries() == before
