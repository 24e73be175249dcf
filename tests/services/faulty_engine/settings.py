from organizer.settings import *  # noqa: F403
from organizer.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.services.faulty_engine")
