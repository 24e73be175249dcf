import re
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from jinja2 import UndefinedError

from clustering.changes import changing_clusters, writer_state
from clustering.models import Cluster, Membership
from clustering.search import find_clusters
from tests.organizer.news import event, headlines, merge, report

pytestmark = pytest.mark.django_db

HOSTILE = '<script>alert("harbour")</script>'


def test_a_visitor_is_sent_to_sign_in(client):
    for url in ("/", f"/clusters/{event('Harbour fire').pk}/", "/search/?q=harbour", "/profiles/"):
        assert client.get(url).url.startswith("/accounts/login/")


def test_a_public_site_shows_visitors_the_news_but_no_profiles(client, settings):
    settings.ORGANIZER_PUBLIC = True

    for url in ("/", f"/clusters/{event('Harbour fire').pk}/", "/search/?q=fire"):
        assert "Harbour" in client.get(url).text
    assert client.get("/profiles/").url.startswith("/accounts/login/")


def test_top_stories_are_paged_by_rank(client, reader):
    for hours in range(31):
        event(f"Event {hours}", hours_ago=hours)

    assert headlines(client.get("/")) == [f"Event {hours}" for hours in range(30)]
    assert headlines(client.get("/?page=2")) == ["Event 30"]
    assert headlines(client.get("/?page=nonsense"))[0] == "Event 0"


def test_a_cluster_lists_its_stories_newest_first_with_reprints_folded(client, reader):
    cluster = event("Fire at the docks", hours_ago=5)
    wire = report(cluster, "Docks fire spreads", 3)
    copy = report(cluster, "Docks fire spreads, says wire", 2)
    Membership.objects.filter(story=copy).update(reprint_of=wire)

    detail = client.get(f"/clusters/{cluster.pk}/").context["detail"]

    assert [(entry.headline, len(entry.reprints), entry.is_first) for entry in detail.reports] == [
        ("Docks fire spreads", 1, False),
        ("Fire at the docks", 0, True),
    ]
    assert sum(detail.timeline.counts) == 3


def test_the_pane_keeps_the_first_report_and_any_story_with_a_new_reprint(client, reader):
    cluster = event("First word", hours_ago=20)
    wire = report(cluster, "Wire story", 19)
    for hours in range(8):
        report(cluster, f"Follow-up {hours}", hours + 1)
    client.get(f"/clusters/{cluster.pk}/")
    Membership.objects.filter(story=report(cluster, "Wire copy")).update(reprint_of=wire)

    response = client.get("/")

    shown = [entry.headline for entry in response.context["detail"].leading_reports]
    assert shown == ["Follow-up 0", "Follow-up 1", "Follow-up 2", "Wire story", "First word"]
    assert "Show all 11 stories" in response.text


def test_one_story_makes_no_chart(client, reader):
    cluster = event("Harbour fire")
    assert 'class="chart"' not in client.get("/").text

    report(cluster, "Fire is out")
    assert 'class="chart"' in client.get("/").text


def test_all_styles_come_in_one_lasting_request(client):
    [url] = re.findall(r'rel="stylesheet" href="(.*?)"', client.get("/accounts/login/").text)

    response = client.get(url)

    assert "--ink" in response.text
    assert ".track-menu" in response.text
    assert "immutable" in response["Cache-Control"]
    assert "immutable" not in client.get("/styles.css?v=older")["Cache-Control"]


def test_a_merged_clusters_address_redirects(client, reader):
    absorbed, survivor = event("Harbour blaze"), event("Harbour fire")
    merge(absorbed, survivor)

    assert client.get(f"/clusters/{absorbed.pk}/").url == f"/clusters/{survivor.pk}/"
    assert headlines(client.get("/")) == ["Harbour fire"]


def test_search_groups_by_cluster_and_highlights(client, reader):
    event("Harbour fire", 3, text="Two warehouses burned.")
    event("Orchard blossoms")

    response = client.get("/search/?q=warehouse")

    assert headlines(response) == ["Harbour fire"]
    assert "<mark>warehouses</mark>" in response.text
    assert "3 stories in 1 cluster" in response.text


def test_a_snippet_leads_to_the_story_that_it_quotes(client, reader):
    story = report(event("Harbour fire", 3), "Damage is counted", text="Two warehouses burned.", outlet="Ledger")

    assert re.search(rf'<cite><a href="/stories/{story.pk}/"[^>]*>Ledger<', client.get("/search/?q=warehouse").text)


def test_attention_is_not_drawn_for_the_time_before_the_matches_that_were_counted(client, reader, monkeypatch):
    for hours in (1, 2, 4, 9):
        event("Harbour news", hours_ago=hours)
    monkeypatch.setattr("organizer.search.views.find_clusters", partial(find_clusters, limit=3))

    attention = client.get("/search/?q=harbour").context["attention"]

    assert (attention.counts[0], sum(attention.counts)) == (1, 3)


def test_a_row_attributes_its_extract_unless_there_is_only_one_outlet(client, reader):
    event("Harbour fire", 2)
    event("Harbour fair", 1)
    Cluster.objects.update(extract="It began at noon.", extract_outlet="Outlet 0")

    assert [row.quoted_outlet for row in client.get("/").context["rows"]] == ["Outlet 0", ""]


def test_a_malformed_query_is_explained_beside_a_box_to_mend_it(client, reader):
    page = client.get("/search/?q=(harbour").text

    assert "never closed" in page
    assert 'value="(harbour" aria-label="Query"' in page


def test_scraped_and_typed_text_stays_text(client, reader):
    cluster = event(HOSTILE, text=HOSTILE, outlet=HOSTILE)
    profile = client.post("/profiles/", {"query": "harbour", "name": HOSTILE}).url

    for url in ("/", f"/clusters/{cluster.pk}/", "/search/?q=harbour", f"/search/?q={HOSTILE}", profile):
        response = client.get(url)
        assert "&lt;script&gt;" in response.text
        assert "<script>" not in response.text
        assert "unsafe" not in response["Content-Security-Policy"]


@pytest.mark.parametrize("page", ["/", "/latest/", "/search/?q=harbour", "profile", "cluster", "topic"])
def test_query_counts_do_not_grow_with_rows(client, reader, page):
    def count_queries():
        profile = client.post("/profiles/", {"query": "harbour"}).url
        url = {"profile": profile, "cluster": f"/clusters/{fire.pk}/", "topic": f"/topics/{fire.topic_id}/"}.get(
            page, page
        )
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    fire = event("Harbour fire", 2)
    few = count_queries()
    for number in range(8):
        event(f"Harbour event {number}", 3)
        report(fire, f"More on the harbour {number}")
    Cluster.objects.update(topic=fire.topic_id)

    assert count_queries() == few


def test_a_remembered_sparkline_follows_a_correction(client, reader):
    def stories_drawn():
        [row] = client.get("/").context["rows"]
        return sum(row.timeline.counts)

    fire = event("Harbour fire", 3)
    writer_state()
    assert stories_drawn() == 3

    with changing_clusters() as changed:
        fire.memberships.first().delete()
        changed.add(fire.pk)

    assert stories_drawn() == 2


def test_a_template_fails_on_a_name_that_it_was_not_given():
    with pytest.raises(UndefinedError, match="'link' is undefined"):
        render_to_string("accounts/reset_mail.txt", {"user": User(username="ann")})


def test_a_form_without_its_token_gets_a_page_that_says_so(db):
    response = Client(enforce_csrf_checks=True).post(reverse("login"))

    assert response.status_code == 403
    assert "That form has expired" in response.text
