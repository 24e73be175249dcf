from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.clustering.corrections.editors import home, ids, make_editor, reprint
from tests.clustering.news import cluster, rare_words, stories, story


def correct(page, choice):
    page.locator("summary", has_text="Correct").click()
    page.get_by_role("link", name=choice).click()


def test_a_correction_survives_the_next_batch_and_is_undone(page, sign_in, transactional_db):
    cluster(*stories(["fire", "vote"], 3), reprint("fire", 2))
    fire, misplaced = home("fire-0"), story("fire", 2).title
    site = sign_in(make_editor("ada"))
    page.goto(f"{site}/clusters/{fire}/")

    correct(page, "split off stories")
    page.get_by_label(misplaced).check()
    page.get_by_role("button", name="Move to…").click()
    page.get_by_label("Find a cluster").fill(rare_words("vote", 1)[0])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Found")).to_be_visible()
    page.get_by_role("button", name="Move here").click()
    expect(page.get_by_role("status")).to_contain_text("and 1 reprint from")

    cluster(story("fire", 3), story("vote", 3))
    page.reload()
    expect(page.locator(".report", has_text=story("vote", 3).title)).to_be_visible()
    expect(page.locator(".report", has_text=misplaced).first).to_contain_text("An editor placed it here.")

    correct(page, "History and undo")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".row")).to_contain_text("Undone by ada")
    page.goto(f"{site}/clusters/{fire}/")
    expect(page.get_by_role("heading", name="5 stories")).to_be_visible()
    expect(page.locator(".report", has_text=misplaced).first).not_to_contain_text("An editor")


def test_the_editors_pages_are_accessible(page, sign_in, transactional_db):
    cluster(*stories(["fire"], 3))
    site, [removed] = sign_in(make_editor("ada")), ids("fire-2")
    page.goto(f"{site}/stories/{removed}/")
    page.locator("summary", has_text="Correct").click()
    audit(page)
    page.get_by_role("button", name="Remove from its cluster").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    cluster()
    fire, word = f"/clusters/{home('fire-0')}", rare_words("fire", 1)[0]
    pages = [f"{fire}/{name}/" for name in ("stories", "links", "topic", "rename")]
    for path in [*pages, "/corrections/", f"/clusters/new/?story={removed}&find={word}"]:
        page.goto(site + path)
        audit(page)
