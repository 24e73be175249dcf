from playwright.sync_api import expect

from organizer.models import Profile
from organizer.profiles.updates import create_profile
from tests.browser.audit import audit
from tests.loopback import Site
from tests.organizer.alerts.conftest import check, send
from tests.organizer.news import event


def test_turning_on_a_webhook_seeing_it_fail_and_retrying(page, sign_in, reader, transactional_db):
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    profile_url = sign_in(reader) + profile.get_absolute_url()
    with Site() as receiver:
        page.goto(profile_url)
        page.get_by_role("link", name="Alerts").click()
        page.get_by_label("Address").fill(receiver.serve("/hook", status=502))
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("The webhook is on")
        event("Harbour fire")
        check()
        send()

        page.goto(profile_url)
        page.get_by_role("link", name="Alerts: failing").click()
        audit(page)
        receiver.serve("/hook")
        page.get_by_role("button", name="Retry now").click()
        expect(page.locator("main")).to_contain_text("Trying again")
        send()
        page.reload()
        expect(page.get_by_role("listitem").filter(has_text="Harbour fire")).to_contain_text("at attempt 2")


def test_making_a_token_and_reading_the_reference(page, sign_in, reader, transactional_db):
    site = sign_in(reader)
    page.goto(f"{site}/preferences/")
    page.get_by_role("link", name="Make a token").click()
    page.get_by_label("What it is for").fill("Dashboard")
    page.keyboard.press("Enter")
    token = page.get_by_role("status").locator("code").inner_text()
    audit(page)
    assert page.request.get(f"{site}/api/v1/profiles", headers={"Authorization": f"Bearer {token}"}).ok

    page.get_by_role("link", name="API reference").click()
    page.get_by_text("Detect events").click()
    expect(page.get_by_text("Seconds to wait for clustering").first).to_be_visible()
    audit(page)
