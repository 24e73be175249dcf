from django.contrib.auth.models import User

from organizer.models import Profile
from scraper.models import Source, Story


def describe_holdings() -> str:
    """Counts to print, so that a backup of the wrong installation, or of an empty one, is noticed."""
    counts = {"stories": Story, "sources": Source, "users": User, "profiles": Profile}
    return ", ".join(f"{name}: {model._default_manager.count():,}" for name, model in counts.items())
