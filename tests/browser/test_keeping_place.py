"""Focus, scroll position and the size of buttons."""

import pytest
from playwright.sync_api import expect

from clustering.models import Cluster, Topic
from organizer.folders.filing import file_items
from organizer.models import Folder, Profile
from organizer.profiles.updates import create_profile
from tests.browser.audit import PHONE
from tests.organizer.locks import database_locked
from tests.organizer.news import event

SMALL_BUTTONS = """[...document.querySelectorAll("button, .button, select, summary, .subjects a, .menu li > a")]
    .filter(each => each.checkVisibility())
    .filter(each => Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 43.9)
    .map(each => each.outerHTML)"""


@pytest.fixture
def profile(transactional_db, admin_user):
    for hours in range(32):
        event(f"Harbour event {hours}", 2, hours_ago=hours)
    return create_profile(Profile(owner=admin_user, name="Docks", query="harbour", size=30))


def test_pin_and_hide_keep_the_scroll_position_and_the_focus(page, sign_in, profile):
    page.goto(sign_in(profile.owner) + profile.get_absolute_url())

    for label, row, focused_label, focused_row in [("Pin", 15, "Unpin", 15), ("Hide", 16, "Hide", 17)]:
        page.locator(".row", has_text=f"event {row}").get_by_role("button", name=label).focus()
        scrolled = page.evaluate("scrollY")
        with page.expect_navigation():
            page.keyboard.press("Enter")

        expect(page.locator(".row", has_text=f"event {focused_row}").get_by_text(focused_label)).to_be_focused()
        assert page.evaluate("scrollY") == scrolled > 0


def test_enter_goes_from_a_row_into_the_pane_and_escape_back(page, sign_in, profile):
    page.goto(sign_in(profile.owner))
    link = page.locator(".row .open").nth(5)

    link.press("Enter")
    expect(page.locator("#pane .headline")).to_have_text("Harbour event 5")
    page.keyboard.press("Tab")
    expect(page.locator("#pane :focus")).to_have_count(1)

    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_a_topic_link_scrolls_to_its_cluster_on_a_later_page(page, sign_in, profile):
    oldest = Cluster.objects.earliest("first_published")
    Cluster.objects.update(topic=oldest.topic)
    Topic.objects.update(cluster_count=32)
    page.goto(f"{sign_in(profile.owner)}/clusters/{oldest.pk}/")

    page.get_by_role("link", name="Topic:").click()

    expect(page.locator(".row.chosen h2")).to_have_text(oldest.headline)
    expect(page.locator(".row.chosen")).to_be_in_viewport()


def test_buttons_on_a_phone_are_large_enough_for_a_finger(page, sign_in, profile):
    site, cluster = sign_in(profile.owner), Cluster.objects.first()
    folder = Folder.objects.create(owner=profile.owner, name="Docks")
    file_items(folder, clusters=[cluster])
    page.set_viewport_size(PHONE)

    for path in [
        "/topics/",
        profile.get_absolute_url(),
        folder.get_absolute_url(),
        f"/clusters/{cluster.pk}/",
        f"/stories/{cluster.first_report_id}/",
        "/",
    ]:
        page.goto(site + path)
        page.get_by_text("Menu", exact=True).click()
        assert page.evaluate(SMALL_BUTTONS) == [], path


def test_a_cluster_opened_while_the_database_is_locked_is_marked_read_afterwards(page, sign_in, profile):
    page.goto(sign_in(profile.owner))

    with database_locked():
        page.get_by_role("link", name="Harbour event 3", exact=True).click()
        expect(page.locator("#pane .headline")).to_have_text("Harbour event 3")
        expect(page.locator(".is-read")).to_have_count(0)

    expect(page.locator(".row:has(.is-read) h2")).to_have_text("Harbour event 3")
    expect(page.locator("#pane .headline")).to_have_text("Harbour event 3")
