import re
from dataclasses import replace

from playwright.sync_api import expect

from demo.outlets import Outlets
from demo.stories import Outlet, load_stories
from tests.installation import wait_for

BLUE, RED = "rgb(21, 83, 199)", "rgb(179, 38, 30)"


def ten_events_then_one_more():
    """One outlet's stories on ten unrelated events, and then a second wave on an eleventh."""
    events = {}
    for story in load_stories():
        if story.event and not story.reprint_of:
            events.setdefault(story.event, []).append(story)
    latest = events.pop(next(name for name in events if "whale" in name))
    unrelated = {stories[0].storyline: stories[0] for stories in events.values()}
    first = [replace(story, wave=1) for story in list(unrelated.values())[:10]]
    return [
        replace(story, outlet=Outlet("Coast Wire")) for story in [*first, *(replace(s, wave=2) for s in latest[:2])]
    ]


def reload_until(page, selector, count):
    wait_for(lambda: page.reload() and page.locator(selector).count() == count)


def test_from_first_run_to_a_profile_update_with_one_new_and_one_dropped(installation, page):
    server = installation.serve()
    with Outlets(ten_events_then_one_more()) as outlets:
        page.goto(server.setup_link)
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password", exact=True).fill("a long passphrase")
        page.get_by_label("Password confirmation").fill("a long passphrase")
        page.get_by_label("address of any feed").fill(outlets.feeds[0].url)
        with page.expect_navigation():
            page.get_by_role("button", name="Start reading").click()
        reload_until(page, ".row", 10)

        page.get_by_role("searchbox").fill('source:"Coast Wire"')
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Save as profile").click()
        expect(page.locator(".row")).to_have_count(10)
        expect(page.locator(".row .tag")).to_have_count(0)
        profile_url = page.url

        outlets.release_wave()
        page.goto(f"{server.origin}/admin/scraper/source/")
        page.locator("#action-toggle").check()
        page.locator("select[name=action]").select_option("fetch_now")
        with page.expect_navigation():
            page.locator("button[name=index]").click()
        page.goto(server.origin)
        reload_until(page, ".row:has-text('2 stories')", 1)

    page.goto(profile_url)
    expect(page.locator(".row .tag")).to_have_count(0)
    page.get_by_role("button", name="Update profile").click()
    for _ in ("after the update", "after a reload"):
        expect(page.locator(".row .tag")).to_have_text(["NEW", "DROPPED"])
        expect(page.locator(".row.new h2")).to_contain_text(re.compile("whale", re.IGNORECASE))
        expect(page.locator(".row.new h2")).to_have_css("color", BLUE)
        expect(page.locator(".row").nth(10).locator("h2")).to_have_css("color", RED)
        page.reload()

    with page.expect_navigation():
        page.get_by_role("button", name="Update profile").click()
    expect(page.locator(".row .tag")).to_have_count(0)
    assert "Traceback" not in server.output
