"""Back shows what is true now and changes nothing, whether the page comes from memory, the disk or the server."""

import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from organizer.models import ReadMark
from tests.browser.audit import DESKTOP, PHONE
from tests.browser.conftest import launch
from tests.organizer.news import event, report

READ_ROWS, NEW_STORIES = ".row:has(.is-read) .open", ".report.fresh .open"


class Tab:
    """Speaks to Chromium directly, as Playwright loses track of a page that returns from the back/forward cache."""

    def __init__(self, page, site, keeps_pages):
        self.page, self.site, self.keeps_pages = page, site, keeps_pages
        self.session = page.context.new_cdp_session(page)

    def run(self, script):
        return self.session.send("Runtime.evaluate", {"expression": script, "returnByValue": True})["result"].get(
            "value"
        )

    def wait_for(self, script, wanted=True):
        deadline = time.monotonic() + 20
        found = None
        while found != wanted and time.monotonic() < deadline:
            time.sleep(0.02)
            # Chromium refuses a script that arrives between two pages.
            with suppress(Error):
                found = self.run(script)
        assert found == wanted, script

    def shows(self, selector, *texts):
        self.wait_for(f"[...document.querySelectorAll({selector!r})].map(each => each.textContent)", list(texts))

    def press(self, selector, text=""):
        self.run(f"""[...document.querySelectorAll({selector!r})].find(each => each.textContent.includes({text!r}))
            .dispatchEvent(new MouseEvent("click", {{bubbles: true, cancelable: true, detail: 1}}))""")

    def leave(self, action):
        self.run("window.isLeft = true; addEventListener('pageshow', event => window.isLeft &&= !event.persisted)")
        # The page may be gone before Chromium has answered.
        with suppress(Error):
            action()
        self.wait_for("!window.isLeft && document.readyState == 'complete'")

    def open(self, path):
        self.leave(lambda: self.run(f"location.assign({self.site + path!r})"))

    def follow(self, selector, text=""):
        self.leave(lambda: self.press(selector, text))

    def back(self):
        self.leave(lambda: self.run("history.back()"))
        assert self.run("'isLeft' in window") == self.keeps_pages


@pytest.fixture(scope="module")
def browser_that_keeps_pages(browser):
    with launch(browser.browser_type, ignore_default_args=["--disable-back-forward-cache"]) as launched:
        yield launched


@pytest.fixture(params=["back/forward cache", "disk cache", "no cache"])
def tab(request, transactional_db, page, sign_in, reader):
    keeps_pages, site = request.param == "back/forward cache", sign_in(reader)
    browser = request.getfixturevalue("browser_that_keeps_pages" if keeps_pages else "browser")
    with browser.new_context(viewport=DESKTOP, storage_state=page.context.storage_state()) as context:
        tab = Tab(context.new_page(), site, keeps_pages)
        tab.session.send("Network.enable")
        tab.session.send("Network.setCacheDisabled", {"cacheDisabled": request.param == "no cache"})
        yield tab


@pytest.fixture
def clusters(transactional_db):
    return [event(name, outlets) for name, outlets in [("Fire", 3), ("Strike", 2), ("Fair", 1)]]


def test_read_marks_are_right_after_every_back(tab, clusters):
    tab.page.set_viewport_size(PHONE)
    tab.open("/")
    names = [cluster.headline for cluster in clusters]

    for count, name in enumerate(names, 1):
        tab.follow(".row .open", name)
        tab.back()
        tab.shows(READ_ROWS, *names[:count])


def test_stars_are_right_after_every_back(tab, clusters):
    tab.open(f"/clusters/{clusters[2].pk}/")

    for star in "★☆★":
        tab.follow(".report .open")
        tab.press(".star")
        tab.shows(".star", star)
        tab.back()
        tab.shows(".star", star)


def test_back_does_not_undo_mark_unread(tab, clusters):
    tab.open("/")
    tab.press(".row .open", "Strike")
    tab.shows(READ_ROWS, "Strike")
    tab.follow("#pane .headline a")
    tab.press("[id^=read-]")
    tab.shows("[id^=read-]", "Mark read")

    for _ in range(2):
        tab.follow(".report .open")
        tab.back()
        tab.shows("[id^=read-]", "Mark read")
    tab.back()

    tab.shows("#pane .headline", "Strike")
    tab.shows(READ_ROWS)
    assert not ReadMark.objects.filter(read=True).exists()


def test_reading_a_story_from_the_first_pane_reads_its_cluster(tab, clusters):
    tab.open("/")

    tab.follow("#pane .report .open")
    tab.back()

    tab.shows(READ_ROWS, "Fire")


def test_new_labels_last_while_the_reader_goes_through_the_stories(tab, client, clusters):
    strike = clusters[1]
    client.get(f"/clusters/{strike.pk}/")
    new = [report(strike, title).title for title in ("Talks begin", "Talks end")][::-1]
    tab.open("/")
    tab.press(".row .open", "Strike")
    tab.shows(READ_ROWS, "Strike")

    for title in new:
        tab.follow(NEW_STORIES, title)
        tab.back()
        tab.shows(NEW_STORIES, *new)

    later = report(strike, "Deal signed").title
    tab.open(f"/clusters/{strike.pk}/")
    tab.follow(NEW_STORIES)
    tab.back()
    tab.shows(NEW_STORIES, later)
    tab.follow(NEW_STORIES)
    tab.follow(".crumbs a", "Cluster:")
    tab.shows(NEW_STORIES, later)
