from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from scraper.models import Host, Source, Story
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


def said(client):
    return " ".join(map(str, client.get(SOURCES).context["messages"]))


def test_fetch_now_says_until_when_a_host_asked_to_wait(admin_client, source, site, scrape):
    act(admin_client, "fetch_now", source)
    assert said(admin_client) == "Sources queued for fetching: 1."
    site.serve("/feed", status=429, headers={"Retry-After": "7300"})
    scrape()

    act(admin_client, "fetch_now", source)

    until = f"{Host.objects.get().resting_until:%Y-%m-%d %H:%M:%S} UTC"
    assert said(admin_client) == f"Not fetched yet: {site.host} asked to wait until {until}."
    assert "in 2\N{NO-BREAK SPACE}hours" in admin_client.get(SOURCES).text


def test_adding_a_paused_source_resumes_it_and_says_so(admin_client, source, capsys):
    Source.objects.update(active=False)
    assert "It is paused" in admin_client.post(f"{SOURCES}add/", {"url": source.url}).text

    admin_client.post(reverse("choose_sources"), {"own_url": source.url})
    assert said(admin_client) == f"{Source.objects.get(active=True)} was already a source, but paused. It is resumed."
    admin_client.post(reverse("choose_sources"), {"own_url": source.url})
    assert said(admin_client) == f"{Source.objects.get()} is already a source."

    Source.objects.update(active=False)
    call_command("add_source", source.url)
    assert "It is resumed." in capsys.readouterr().out
    assert Source.objects.get().active


def test_a_source_is_known_by_the_feed_found_for_it_and_without_its_password(admin_client, site, scrape):
    feed = site.serve("/feed", rss(item("Ferry returns", "/ferry")))
    home = add_source(site.serve("/", '<link rel="alternate" type="application/rss+xml" href="/feed">'))
    scrape()
    add_source("https://ann:secret@news.example/feed")
    Source.objects.filter(pk=home.pk).update(active=False)
    export = admin_client.get(f"{SOURCES}export/").content

    admin_client.post(f"{SOURCES}import/", {"file": SimpleUploadedFile("sources.opml", export)})

    assert said(admin_client) == "Sources added: 0. Already there: 2. Of those, paused and left so: 1."
    assert add_source(feed) == home
    assert "already exists" in admin_client.post(f"{SOURCES}add/", {"url": feed}).text


def test_the_removal_message_counts_what_was_deleted(admin_client, source, site, scrape):
    add_source(site.serve("/local", rss(item("Choir", "/choir"))))
    scrape()

    act(admin_client, "delete_selected", source, stories="delete")

    assert said(admin_client).endswith("Stories deleted: 1. Kept, as another source lists them: 1.")


def test_a_page_that_is_added_again_takes_back_its_kept_stories(admin_client, site, scrape):
    paths = [f"/news/2025/03/island-ferry-report-number-{number}" for number in range(4)]
    for number, path in enumerate(paths):
        site.serve(path, article_page(f"Island ferry report number {number}", f"Part {number}. {FERRY_REPORT}"))
    links = (f'<h2><a href="{path}">Island ferry report number {path[-1]}</a></h2>' for path in paths)
    page = site.serve("/news", f"<html><body><main>{''.join(links)}</main></body></html>")

    for choice, left in [("keep", 4), ("delete", 0)]:
        source = add_source(page)
        scrape()
        act(admin_client, "delete_selected", source, stories=choice)
        assert Story.objects.count() == left
