"""Sets up the demo's user and profile, and releases the next wave of stories each time the profile is updated."""

import secrets
import time
from collections.abc import Callable
from functools import partial

from django.contrib.auth.models import User

from clustering.models import Membership
from demo.outlets import Outlets
from demo.stories import PROFILE_NAME, PROFILE_QUERY, load_stories
from organizer.models import Profile
from organizer.operations.upgrading import migrate_if_needed
from organizer.profiles.updates import create_profile
from scraper.models import Source
from scraper.sources.editing import add_source, fetch_soon

say = partial(print, flush=True)


def set_up(outlets: Outlets) -> User:
    migrate_if_needed()
    for feed in outlets.feeds:
        add_source(feed.url, name=feed.name, category=feed.category)
    password = secrets.token_hex(4)
    say(f"All the news in this demo is invented. Sign in as demo with the password {password}")
    return User.objects.create_superuser("demo", password=password)


def release_waves(outlets: Outlets, user: User) -> None:
    _wait_until_clustered(outlets.wave)
    profile = create_profile(Profile(owner=user, name=PROFILE_NAME, query=PROFILE_QUERY))
    while outlets.release_wave():
        fetch_soon(Source.objects.all())
        _wait_until_clustered(outlets.wave)
        say(f"Wave {outlets.wave} of the news is in. Open the profile “{profile}” and press Update profile.")
        _wait_for_update(profile)
    say("That was the last wave.")


def _wait_until_clustered(wave: int) -> None:
    released = sum(story.wave <= wave for story in load_stories())
    _wait(lambda: Membership.objects.filter(main=True).count() >= released)


def _wait_for_update(profile: Profile) -> None:
    last = profile.snapshots.latest().pk
    _wait(profile.snapshots.filter(pk__gt=last).exists)


def _wait(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.3)
