from django.contrib.auth.models import User
from django.http import Http404

from organizer.models import Profile
from organizer.profiles.access import own_profile


def own_tracker(user: User, profile_id: int) -> Profile:
    profile = own_profile(user, profile_id)
    if not profile.is_tracker:
        raise Http404("This profile is a saved query, not a tracker.")
    return profile
