from contextlib import suppress

import pytest
from django.db import DataError, OperationalError

from organizer.alerts.channels import turn_on
from organizer.alerts.watching import check_profiles
from organizer.models import Profile
from organizer.profiles import sweep
from organizer.profiles.updates import create_profile, preview_update, update_profile
from tests.organizer.news import event


def sweep_all():
    sweep.recount_profiles(seconds=60)
    check_profiles(seconds=60)


def test_each_profile_is_ranked_once_for_its_count_and_its_alerts(reader, monkeypatch):
    plain, watched = (create_profile(Profile(owner=reader, name=name, query="harbour")) for name in "AB")
    turn_on(watched, "feed")
    fire = event("Harbour fire")
    ranked = []
    monkeypatch.setattr(sweep, "preview_update", lambda profile: ranked.append(profile) or preview_update(profile))

    sweep_all()
    sweep_all()

    assert ranked == [plain, watched]
    assert [profile.waiting for profile in Profile.objects.all()] == [1, 1]
    assert [alert.cluster for alert in watched.alerts.all()] == [fire]


def test_an_update_before_the_sweep_loses_no_alert(reader):
    profile = create_profile(Profile(owner=reader, name="Port", query="harbour"))
    turn_on(profile, "feed")
    fire = event("Harbour fire")
    update_profile(profile)

    sweep_all()

    assert Profile.objects.get().waiting == 0
    assert [alert.cluster for alert in profile.alerts.all()] == [fire]


def watched(owner, *queries):
    profiles = [create_profile(Profile(owner=owner, name=f"{number}", query=q)) for number, q in enumerate(queries)]
    for profile in profiles:
        turn_on(profile, "feed")
    return profiles


def test_an_endless_word_in_one_query_stops_no_alert(reader):
    *_, other = watched(reader, "ก" + "\u0e47" * 700, "harbour")
    event("Harbour fire")

    sweep_all()

    assert other.alerts.count() == 1


@pytest.mark.parametrize("error", [ValueError, DataError, OperationalError])
def test_a_profile_that_fails_holds_up_no_other(reader, monkeypatch, error):
    bad, other = watched(reader, "harbour", "harbour")
    event("Harbour fire")

    def preview_or_fail(profile):
        if profile == bad:
            raise error
        return preview_update(profile)

    monkeypatch.setattr(sweep, "preview_update", preview_or_fail)
    with suppress(OperationalError):
        check_profiles(seconds=60)

    assert other.alerts.count() == 1
    monkeypatch.undo()
    check_profiles(seconds=60)
    assert bad.alerts.count() == (error is OperationalError)


def test_a_later_sweep_passes_by_a_profile_that_is_still_being_swept(reader, monkeypatch):
    slow, other = watched(reader, "harbour", "harbour")
    event("Harbour fire")
    alerts_meanwhile = []

    def preview_slowly(profile):
        if profile == slow:
            check_profiles(seconds=60)
            alerts_meanwhile.append(other.alerts.count())
        return preview_update(profile)

    monkeypatch.setattr(sweep, "preview_update", preview_slowly)
    check_profiles(seconds=60)

    assert alerts_meanwhile == [1]
    assert slow.alerts.count() == other.alerts.count() == 1
