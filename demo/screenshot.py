"""Takes the README's screenshot from a running demo: python -m demo.screenshot ORIGIN PASSWORD FILE"""

import shutil
import sys

from playwright.sync_api import sync_playwright

from demo.stories import PROFILE_NAME


def main(origin: str, password: str, file: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 880})
        page.goto(origin)
        page.get_by_label("Username").fill("demo")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("navigation").get_by_role("link", name=PROFILE_NAME).click()
        # A shorter list keeps the dropped clusters in the picture. Saving it is an update.
        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Clusters shown").fill("5")
        page.get_by_role("button", name="Save", exact=True).click()
        page.wait_for_selector(".row.dropped")
        page.screenshot(path=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
