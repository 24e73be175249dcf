from playwright.sync_api import expect

from organizer.profiles.sweep import recount_profiles
from tests.browser.audit import audit
from tests.clustering.news import cluster
from tests.clustering.tracking.storyline import publish_storyline, report


def test_track_a_cluster_give_feedback_and_see_a_later_story_arrive(page, sign_in, reader):
    events = publish_storyline()
    origin = sign_in(reader)
    page.goto(f"{origin}/clusters/{events['inquiry'].pk}/")
    page.get_by_text("Track", exact=True).click()
    audit(page)
    page.get_by_role("button", name="Start a tracker from this cluster").click()
    expect(page.locator(".row")).to_have_count(4)
    expect(page.locator(".following")).to_contain_text("Karsholm")

    regatta, contract = (page.locator(".row", has_text=word) for word in ("regatta", "Brandvik"))
    regatta.get_by_role("button", name="Not relevant").click()
    expect(regatta).to_have_count(0)
    contract.get_by_role("button", name="Relevant", exact=True).click()
    expect(contract.get_by_role("button", name="Relevant", exact=True)).to_have_attribute("aria-pressed", "true")

    cluster(report("verdict"), report("regatta", 1))
    recount_profiles(10)
    page.reload()
    expect(page.locator(".sidebar [aria-current] .count")).to_contain_text("1")
    page.get_by_role("button", name="Update profile").click()
    expect(page.locator(".row.new")).to_contain_text(["blames Brandvik"])
    expect(regatta).to_have_count(0)
    page.get_by_text("Your feedback: 2 relevant, 1 not relevant").click()
    audit(page)

    page.get_by_role("link", name="Breadth: balanced").click()
    page.get_by_role("link", name="Broadest").click()
    audit(page)
    page.get_by_role("button", name="Use this breadth").click()
    expect(page.get_by_role("link", name="Breadth: broadest")).to_be_visible()

    page.get_by_role("link", name="New tracker").click()
    page.get_by_label("regatta").check()
    audit(page)
    page.get_by_label("Name (optional)").fill("Regatta")
    page.get_by_role("button", name="Start tracking").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Regatta")
