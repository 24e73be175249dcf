"""A button that works without a page load must not look as if it worked when it did not."""

import re

import pytest
from playwright.sync_api import expect

from tests.organizer.news import event


@pytest.fixture
def front_page(transactional_db, page, sign_in, reader):
    event("Harbour fire", 2)
    event("Harbour fair")
    page.goto(sign_in(reader))
    return page


@pytest.mark.parametrize(
    "fail",
    [lambda route: route.fulfill(status=500, body="<h1>Server error</h1>"), lambda route: route.abort()],
    ids=["an error", "no connection"],
)
def test_a_failed_request_says_so_and_leaves_the_page_as_it_was(front_page, fail):
    button, trouble = front_page.locator(".row.chosen [id^=read-]"), front_page.locator("#trouble")
    front_page.route("**/read/", fail)

    button.click()

    expect(trouble).to_be_visible()
    expect(button).to_have_text("Mark read")

    front_page.unroute("**/read/")
    button.click()

    expect(button).to_have_text("Mark unread")
    expect(trouble).to_be_hidden()


def test_a_lapsed_sign_in_leads_to_the_whole_sign_in_page(front_page):
    front_page.context.clear_cookies()

    front_page.get_by_role("link", name="Harbour fair").click()

    expect(front_page).to_have_url(re.compile(r"\?next=/$"))
    expect(front_page.locator("#pane")).to_have_count(0)
