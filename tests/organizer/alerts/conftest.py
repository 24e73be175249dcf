import pytest

from organizer.alerts.sending import start_senders
from organizer.alerts.watching import check_profiles
from organizer.models import Profile
from organizer.profiles.updates import create_profile
from tests.loopback import Site
from tests.organizer.news import event


@pytest.fixture
def profile(transactional_db, reader):
    """It already shows one cluster. Senders are threads, so the database has to be really committed."""
    event("Harbour dues rise")
    return create_profile(Profile(owner=reader, name="Port", query="harbour"))


@pytest.fixture
def site():
    with Site() as site:
        yield site


def send():
    for sender in start_senders():
        sender.join()


def check():
    check_profiles(seconds=60)
