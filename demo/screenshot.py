"""Takes the README's screenshot from a newly started demo: python -m demo.screenshot ORIGIN PASSWORD FILE"""

import shutil
import sys

from playwright.sync_api import Page, expect, sync_playwright

from demo.stories import PROFILE_NAME

OTHER_PROFILES = {"Water and farms": "drought OR reservoir OR growers", "Labour disputes": "strike OR union"}
FOLDERS = ["Fire season", "Monday briefing"]
# A short list keeps the dropped clusters in the picture.
CLUSTERS_SHOWN = 6
MAX_RELOADS = 12


def main(origin: str, password: str, file: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 952})
        page.goto(origin)
        page.get_by_label("Username").fill("demo")
        page.get_by_label("Password").fill(password)
        _press(page, "Sign in")
        _wait_for_changes(page)
        _fill_sidebar(page)

        # Saving the profile also updates it, which releases the next wave.
        _follow(page, PROFILE_NAME)
        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Clusters shown").fill(str(CLUSTERS_SHOWN))
        _press(page, "Save")
        _wait_for_changes(page)
        _press(page, "Update profile")
        expect(page.locator(".row.dropped").first).to_be_in_viewport(ratio=0.99)
        page.mouse.move(0, 0)
        page.screenshot(path=file)


def _fill_sidebar(page: Page) -> None:
    for name, query in OTHER_PROFILES.items():
        _follow(page, "New profile")
        page.get_by_label("Query").fill(query)
        page.get_by_label("Name").fill(name)
        _press(page, "Save profile")
    _follow(page, "New tracker")
    page.get_by_label("Find examples").fill('"harbour wall"')
    _press(page, "Find")
    page.locator(".examples input").first.check()
    page.get_by_label("Name (optional)").fill("Harbour wall inquiry")
    _press(page, "Start tracking")
    for name in FOLDERS:
        _follow(page, "New folder")
        page.get_by_label("Name").fill(name)
        _press(page, "Make folder")


def _wait_for_changes(page: Page) -> None:
    """Reloads until the profile has changes waiting and their number has stopped growing."""
    count = page.get_by_role("navigation").get_by_role("link", name=PROFILE_NAME).locator(".count")
    before: list[str] = []
    for _ in range(MAX_RELOADS):
        page.reload()
        if (waiting := count.all_inner_texts()) and waiting == before:
            return
        before = waiting
        page.wait_for_timeout(10_000)
    raise SystemExit("No wave of news came. Start the demo afresh.")


def _follow(page: Page, link: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=link).click()


def _press(page: Page, button: str) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


if __name__ == "__main__":
    main(*sys.argv[1:])
