import csv
from pathlib import Path

from playwright.sync_api import expect

from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.models import Profile
from organizer.profiles.updates import create_profile
from scraper.models import Story
from tests.browser.audit import audit
from tests.organizer.folders.dossier import contents
from tests.organizer.news import event, report


def test_building_a_dossier_and_exporting_it(page, sign_in, reader, transactional_db):
    fire, _ = event("Harbour fire", outlets=3), event("Harbour strike", outlets=2)
    story = report(fire, "Fire is out")
    Story.objects.update(url="https://courier.example/a")
    profile = create_profile(Profile(owner=reader, name="Docks", query="strike"))
    site, main, pane = sign_in(reader), page.locator("main"), page.locator("#pane")

    def press(name, within=main):
        within.get_by_role("button", name=name).click()

    page.goto(site)
    press("Add to folder", pane)
    page.get_by_label("New folder").fill("Port trouble")
    page.get_by_label("Note").fill("Call the <b>chief</b>")
    audit(page)
    press("Add")
    expect(main).to_contain_text("Added to “Port trouble”")

    main.get_by_role("link", name="Harbour strike").click()
    expect(pane.locator("h2")).to_have_text("Harbour strike")
    page.keyboard.press("f")
    press("Port trouble", pane)
    expect(pane).to_contain_text("filed here")
    expect(pane.locator(".folder-menu")).to_have_count(1)
    audit(page)

    for path in (f"/stories/{story.pk}/", profile.get_absolute_url()):
        page.goto(site + path)
        main.locator("summary", has_text="Add to folder").click()
        press("Port trouble")
        expect(main).to_contain_text("filed here")
    audit(page)

    main.get_by_role("link", name="Port trouble").click()
    main.get_by_role("link", name="New folder").click()
    page.get_by_label("Name").fill("Fire")
    press("Make folder")
    page.locator(".tree").get_by_role("link", name="Port trouble").click()
    page.get_by_role("checkbox", name="Harbour fire").check()
    page.get_by_role("checkbox", name="Fire is out").check()
    press("Cut")
    expect(main).to_contain_text("Cut 2 items")
    main.locator("summary", has_text="Move or copy").click()
    audit(page)
    page.locator(".tree").get_by_role("link", name="Fire").click()
    press("Paste here")
    expect(main.locator(".filed h2 a")).to_have_text(["Fire is out", "Harbour fire"])

    page.locator(".tree").get_by_role("link", name="Port trouble").click()
    main.get_by_role("link", name="Timeline").click()
    expect(main.locator(".report")).to_have_count(6)
    audit(page)

    page.go_back()
    main.locator("summary", has_text="Briefing").click()
    with page.expect_download() as download:
        main.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert {row["section"] for row in rows} == {"Port trouble", "Docks", "Fire"}
    main.get_by_role("link", name="to print").click()
    expect(page.get_by_text("Note: Call the <b>chief</b>")).to_have_css("border-left-width", "3px")
    expect(page.get_by_role("link", name="Fire is out").first).to_have_attribute("href", "https://courier.example/a")
    audit(page)


def test_filing_cutting_and_pasting_without_script(browser, page, sign_in, reader, transactional_db):
    inbox, target = create_folder(reader, "Inbox"), create_folder(reader, "Target")
    file_items(inbox, clusters=[event("Strike")])
    fire, site = event("Fire"), sign_in(reader)

    with browser.new_context(java_script_enabled=False, storage_state=page.context.storage_state()) as context:
        plain = context.new_page()
        plain.goto(f"{site}/clusters/{fire.pk}/")
        plain.locator("summary", has_text="Add to folder").click()
        plain.get_by_role("button", name="Inbox").click()
        plain.get_by_role("link", name="Inbox").click()
        plain.get_by_label("All", exact=True).check()
        plain.get_by_role("button", name="Cut").click()
        plain.get_by_role("link", name="Target").click()
        plain.get_by_role("button", name="Paste here").click()
        expect(plain.get_by_text("Pasted 2 items")).to_be_visible()

    assert (contents(inbox), contents(target)) == ({}, {"Fire": [], "Strike": []})
