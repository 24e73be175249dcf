import re

import pytest
from playwright.sync_api import expect

from clustering.models import Cluster, Topic
from organizer.models import Profile
from organizer.profiles.updates import create_profile, update_profile
from tests.browser.audit import PHONE, audit
from tests.organizer.news import event, report


@pytest.fixture
def clusters(transactional_db):
    """Fire, strike and fair, in that order of rank. The first two share a topic."""
    fire, strike, fair = [
        event(f"Harbour {name}", outlets, text=f"All about the {name}.")
        for name, outlets in [("fire", 3), ("strike", 2), ("fair", 1)]
    ]
    Cluster.objects.filter(pk=strike.pk).update(topic=fire.topic)
    Topic.objects.filter(pk=fire.topic_id).update(name="Trouble at the docks", cluster_count=2)
    return fire, strike, fair


def test_a_morning_catch_up_by_keyboard(page, sign_in, reader, clusters):
    fire, strike, _ = clusters
    create_profile(Profile(owner=reader, name="Docks", query="harbour"))
    page.goto(sign_in(reader))
    read_rows, press = page.locator(".row:has(.is-read) h2"), page.keyboard.press

    press("j")
    expect(read_rows).to_have_text(["Harbour fire"])
    press("j")
    expect(page.locator("#pane h2")).to_have_text("Harbour strike")
    expect(read_rows).to_have_text(["Harbour fire", "Harbour strike"])
    press("m")
    expect(read_rows).to_have_text(["Harbour fire"])

    report(fire, "Fire is out")
    press("A")
    with page.expect_navigation():
        press("Enter")
    expect(read_rows).to_have_text(["Harbour strike", "Harbour fair"])
    expect(page.locator(".row .more")).to_have_text(["+1 new"])

    with page.expect_navigation():
        press("o")
    expect(page.locator(".report.fresh .open")).to_have_text(["Fire is out"])
    press("j")
    press("s")
    expect(page.locator(".report.fresh .star")).to_have_attribute("aria-pressed", "true")

    report(strike, "Harbour talks resume")
    press("1")
    page.wait_for_url("**/profiles/*/")
    press("u")
    expect(page.locator(".row .more")).to_have_text(["+1 new", "+1 new"])

    press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press("Escape")
    press("/")
    page.keyboard.type("jkm fair OR fair\n")
    expect(page.locator(".row h2")).to_have_text(["Harbour fair"])


def test_a_cluster_that_was_opened_and_left_at_once_shows_as_read(page, sign_in, reader, clusters):
    page.goto(sign_in(reader))

    page.locator('[data-step="1"]').evaluate("next => { next.click(); next.click(); }")

    expect(page.locator("#pane .headline")).to_have_text("Harbour strike")
    expect(page.locator(".row:has(.is-read) h2")).to_have_text(["Harbour fire", "Harbour strike"])


def test_going_back_finds_the_same_cluster_in_the_pane(page, sign_in, reader, clusters):
    page.goto(sign_in(reader))
    page.locator(".rows").get_by_role("link", name="Harbour fair").click()
    expect(page.locator("#pane .headline")).to_have_text("Harbour fair")
    page.locator("#pane .report .open").click()
    expect(page.locator(".prose")).to_have_text("All about the fair.")

    page.go_back()

    expect(page.locator("#pane .headline")).to_have_text("Harbour fair")
    expect(page.locator(".row.chosen h2")).to_have_text("Harbour fair")


def test_a_list_catches_up_with_what_was_read_elsewhere(page, sign_in, reader, clusters):
    page.set_viewport_size(PHONE)
    site, read_rows = sign_in(reader), page.locator(".row:has(.is-read) h2")
    page.goto(site)
    page.get_by_role("link", name="Harbour strike").click()
    expect(page.locator("h1")).to_have_text("Harbour strike")

    page.go_back()
    expect(read_rows).to_have_text(["Harbour strike"])

    page.context.new_page().goto(f"{site}/clusters/{clusters[2].pk}/")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(read_rows).to_have_text(["Harbour strike", "Harbour fair"])


def test_every_menu_opens_inside_a_phones_screen(page, sign_in, admin_user, clusters):
    profile = create_profile(Profile(owner=admin_user, name="Docks", query="harbour"))
    site, fire = sign_in(admin_user), clusters[0]
    page.set_viewport_size(PHONE)

    for path in ["/", f"/topics/{fire.topic_id}/", f"/clusters/{fire.pk}/", profile.get_absolute_url()]:
        page.goto(site + path)
        popups = page.locator("main .popup").all()
        assert popups
        for popup in popups:
            popup.locator("summary").click()
            box = popup.locator("> :not(summary)").bounding_box()
            assert 0 <= box["x"] <= PHONE["width"] - box["width"], path
            expect(popup.locator("> :not(summary)")).to_be_in_viewport(ratio=0.99)
            page.keyboard.press("Escape")


def test_a_key_acts_on_the_chosen_cluster_before_the_profile(page, sign_in, reader, clusters):
    profile = create_profile(Profile(owner=reader, name="Docks", query="harbour"))
    page.goto(sign_in(reader) + profile.get_absolute_url())
    page.locator(".rows").get_by_role("link", name="Harbour fair").click()
    expect(page.locator("#pane .headline")).to_have_text("Harbour fair")

    with page.expect_navigation():
        page.keyboard.press("f")

    expect(page.locator(".masthead")).to_contain_text("Harbour fair")


def test_a_right_to_left_headline_starts_at_the_right(page, sign_in, reader, transactional_db):
    event("حريق في الميناء", language="ar")
    page.goto(sign_in(reader))

    for heading in (".row h2", "#pane .headline", ".report-headline"):
        expect(page.locator(heading)).to_have_css("direction", "rtl")


def test_a_drill_from_topic_to_story_and_back_without_script(browser, page, sign_in, reader, clusters):
    site = sign_in(reader)
    with browser.new_context(java_script_enabled=False, storage_state=page.context.storage_state()) as context:
        page = context.new_page()
        page.goto(f"{site}/topics/{clusters[0].topic_id}/")
        page.locator(".rows").get_by_role("link", name="Harbour strike").click()
        page.locator(".report .open").first.click()
        expect(page.locator(".prose")).to_have_text("All about the strike.")
        page.get_by_role("button", name="Star").click()
        expect(page.get_by_role("button", name="Star")).to_have_attribute("aria-pressed", "true")

        page.get_by_role("link", name=re.compile("^Cluster:")).click()
        page.get_by_role("link", name=re.compile("^Topic:")).click()
        expect(page.locator("h1")).to_have_text("Trouble at the docks")
        expect(page.locator(".row:has(.is-read) h2")).to_have_text(["Harbour strike"])


def test_reading_pages_are_accessible_and_fit_a_phone(page, sign_in, admin_user, clusters):
    profile = create_profile(Profile(owner=admin_user, name="Docks", query="harbour", size=3))
    story = report(clusters[0], "Fire is out " + "unbroken" * 20, text="Crews have left.")
    event("Harbour storm", 4)
    update_profile(profile)
    site = sign_in(admin_user)

    for path in [
        "/",
        f"/clusters/{clusters[0].pk}/?since=1",
        f"/topics/{clusters[0].topic_id}/",
        f"/stories/{story.pk}/",
        "/search/?q=harbour",
        "/search/?q=(harbour",
        "/profiles/",
        profile.get_absolute_url(),
        "/muted/",
        "/sources/add/",
        "/no-such-page/",
    ]:
        page.goto(site + path)
        audit(page)
