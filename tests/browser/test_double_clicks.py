"""Every kind of form is carried out once, with script and without."""

import threading
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from clustering.corrections.models import Correction
from organizer.accounts.api_tokens import user_of
from organizer.accounts.invitations import find_invitation, invite
from organizer.folders.editing import create_folder
from organizer.models import ApiToken, Folder, FolderItem, Invitation, Profile, Star
from organizer.onboarding.first_run import issue_setup_token
from organizer.profiles.updates import create_profile
from organizer.web import submissions
from scraper.models import Source
from tests.clustering.corrections.editors import home, make_editor
from tests.clustering.news import cluster, stories
from tests.organizer.news import event

pytestmark = pytest.mark.usefixtures("transactional_db")

PASSWORD = "a long passphrase"
with_script = pytest.mark.parametrize("page", [True], ids=["script"], indirect=True)


@pytest.fixture(params=[True, False], ids=["script", "no script"])
def page(browser, request):
    context = browser.new_context(viewport={"width": 1440, "height": 880}, java_script_enabled=request.param)
    yield context.new_page()
    context.close()


def middle_of(button):
    button.hover()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def press_twice(page, monkeypatch):
    """The server holds back the first answer until the second click's request has come, as a slow server would."""
    carry_out, sent_form = submissions._carry_out, submissions.SentForm

    def press_twice(name, within=page):
        seen = SimpleNamespace(carried_out=0, first=threading.Event(), second=threading.Event())

        def arrive(request):
            (seen.second if seen.first.is_set() else seen.first).set()
            return sent_form(request)

        def carry_out_slowly(*arguments):
            seen.carried_out += 1
            seen.second.wait(20)
            return carry_out(*arguments)

        place = middle_of(within.get_by_role("button", name=name, exact=True).first)
        with monkeypatch.context() as patch, page.expect_event("load"):
            patch.setattr(submissions, "SentForm", arrive)
            patch.setattr(submissions, "_carry_out", carry_out_slowly)
            for arrival in (seen.first, seen.second):
                page.mouse.click(*place)
                assert arrival.wait(20)
        assert seen.carried_out == 1

    return press_twice


def fill_account(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)


def expect_signed_in(page):
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def ten_replaced(owner):
    for number in range(10):
        event(f"Harbour dues {number}", hours_ago=30)
    profile = create_profile(Profile(owner=owner, name="Port", query="harbour"))
    for number in range(10):
        event(f"Harbour fire {number}", outlets=2)
    return profile


def expect_ten_replaced(page):
    expect(page.locator(".row .tag")).to_have_text(["NEW"] * 10 + ["DROPPED"] * 10)


def test_the_ways_in_and_out(page, live_server, press_twice):
    page.goto(f"{live_server.url}/setup/{issue_setup_token()}/")
    fill_account(page, "admin")
    press_twice("Start reading")
    expect_signed_in(page)
    press_twice("Sign out")

    page.goto(f"{live_server.url}/accounts/invitation/{invite('', 'reader')}/")
    fill_account(page, "newcomer")
    press_twice("Create account")
    expect_signed_in(page)
    press_twice("Sign out")

    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password").fill(PASSWORD)
    press_twice("Sign in")
    page.goto(f"{live_server.url}/accounts/password/")
    page.get_by_label("Old password").fill(PASSWORD)
    for field in page.get_by_label("New password").all():
        field.fill("another passphrase")
    press_twice("Save")
    expect(page.get_by_role("status")).to_contain_text("Your password is changed")

    page.get_by_role("link", name="Delete account").click()
    page.get_by_label("Your password").fill("another passphrase")
    press_twice("Delete my account")
    expect(page.get_by_role("status")).to_contain_text("Your account is deleted")
    assert User.objects.get().username == "admin"


def test_profiles_trackers_and_folders(page, sign_in, reader, press_twice):
    profile, site = ten_replaced(reader), sign_in(reader)
    page.goto(site + profile.get_absolute_url())
    press_twice("Update profile")
    expect_ten_replaced(page)

    page.goto(f"{site}/profiles/")
    page.locator("[name=query]").fill("fire")
    press_twice(page.locator("form:has([name=query]) button.primary").inner_text())
    page.goto(f"{site}/tracking/new/")
    page.get_by_label("Harbour fire 1").check()
    press_twice("Start tracking")
    assert reader.profiles.count() == 3

    page.goto(f"{site}/folders/new/")
    page.get_by_label("Name").fill("Dossier")
    press_twice("Make folder")
    expect(page.get_by_role("heading", level=1)).to_have_text("Dossier")
    assert Folder.objects.count() == 1

    page.goto(f"{site}{profile.get_absolute_url()}delete/")
    press_twice(page.locator("main button.danger").inner_text())
    expect(page.get_by_role("status")).to_contain_text("Deleted the profile")


def test_a_correction_and_its_undo(page, sign_in, press_twice):
    cluster(*stories(["fire"], 3))
    site = sign_in(make_editor("ada"))
    page.goto(f"{site}/clusters/{home('fire-0')}/rename/")
    page.locator("#name").fill("The fire")
    press_twice("Rename")
    assert Correction.objects.count() == 1

    page.goto(f"{site}/corrections/")
    press_twice("Undo")
    expect(page.locator(".row")).to_contain_text("Undone by ada")
    expect(page.locator(".notice.error:visible")).to_have_count(0)


def test_a_secret_is_made_once_even_after_a_reload_and_another_after_back(page, sign_in, admin_user, press_twice):
    site, secret = sign_in(admin_user), page.get_by_role("status").locator("code")
    page.goto(f"{site}/preferences/tokens/new/")
    page.get_by_label("What it is for").fill("Dashboard")
    press_twice("Make the token")
    page.reload()
    assert (user_of(secret.inner_text()), ApiToken.objects.count()) == (admin_user, 1)

    page.goto(f"{site}/people/")
    press_twice("Make an invitation link")
    page.reload()
    assert find_invitation(secret.inner_text().split("/")[-2]) == Invitation.objects.get()

    page.goto(f"{site}/preferences/")
    page.goto(f"{site}/people/")
    with page.expect_navigation():
        page.get_by_role("button", name="Make an invitation link").click()
    page.go_back()
    with page.expect_navigation():
        page.get_by_role("button", name="Make an invitation link").click()
    assert Invitation.objects.count() == 3


def test_the_admins_source_forms(page, sign_in, admin_user, press_twice):
    sources, said = f"{sign_in(admin_user)}/admin/scraper/source/", page.locator(".messagelist .success")
    page.goto(f"{sources}add/")
    page.locator("[name=url]").fill("http://127.0.0.1:9/feed")
    press_twice("Save")
    expect(said).to_contain_text("added")

    page.goto(f"{sources}import/")
    opml = b'<opml><body><outline xmlUrl="http://127.0.0.1:9/other"/></body></opml>'
    page.locator("[type=file]").set_input_files({"name": "sources.opml", "mimeType": "text/xml", "buffer": opml})
    press_twice("Import")
    expect(said).to_contain_text("1")

    page.goto(f"{sources}{Source.objects.latest('pk').pk}/delete/")
    press_twice("Remove")
    expect(said).to_be_visible()
    assert Source.objects.count() == 1


def test_a_second_click_that_lands_on_the_next_page_presses_nothing(page, sign_in, reader):
    profile = ten_replaced(reader)
    page.goto(sign_in(reader) + profile.get_absolute_url())
    place = middle_of(page.get_by_role("button", name="Update profile"))
    # The next page stays in its first moment, however slow this machine is.
    devtools = page.context.new_cdp_session(page)
    devtools.send("Animation.enable")
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})

    with page.expect_navigation():
        page.mouse.click(*place)
    page.mouse.click(*place)
    page.wait_for_timeout(500)

    expect_ten_replaced(page)
    assert profile.snapshots.count() == 2


@with_script
def test_buttons_that_work_in_place_are_not_pressed_back(page, sign_in, reader):
    story = event("Harbour fire").memberships.get().story
    create_folder(reader, "Dossier")
    site = sign_in(reader)

    def double_click_slowly(button):
        page.mouse.move(*middle_of(button))
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(500)

    page.goto(site)
    double_click_slowly(page.locator(".row [id^=read-]"))
    expect(page.locator(".row [id^=read-]")).to_have_text("Mark unread")

    page.goto(f"{site}/stories/{story.pk}/")
    double_click_slowly(page.get_by_role("button", name="Star"))
    page.locator("summary", has_text="Add to folder").click()
    with page.expect_response(lambda response: "/folders/" in response.url and response.request.method == "POST"):
        page.get_by_role("button", name="Dossier").dblclick()
    assert (Star.objects.count(), FolderItem.objects.count()) == (1, 1)


@with_script
def test_the_same_button_works_again_straight_after_back(page, sign_in, reader):
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    page.goto(sign_in(reader) + profile.get_absolute_url())
    page.goto(f"{page.url}edit/")
    for _ in range(2):
        with page.expect_navigation():
            page.get_by_role("button", name="Duplicate").click()
        page.go_back()
    assert reader.profiles.count() == 3


@pytest.mark.parametrize("name", ["Update profile", "Pin"])
def test_a_press_after_a_lapsed_session_comes_back_to_its_page(page, sign_in, name):
    owner = User.objects.create_user("ann", password=PASSWORD)
    event("Harbour fire")
    address = sign_in(owner) + create_profile(Profile(owner=owner, name="Port", query="harbour")).get_absolute_url()
    page.goto(address)
    Session.objects.all().delete()

    page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("nothing was changed")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Port")


def test_an_error_far_down_a_form_is_in_sight(page, live_server):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{live_server.url}/setup/{issue_setup_token()}/")
    fill_account(page, "admin")
    page.get_by_label("address of any feed").fill("ftp://127.0.0.1/feed")
    page.get_by_role("button", name="Start reading").click()

    expect(page.locator(".errorlist")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("address of any feed")).to_be_focused()
