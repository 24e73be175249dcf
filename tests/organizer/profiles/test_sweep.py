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
