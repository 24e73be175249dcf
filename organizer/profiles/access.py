from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from organizer.models import Profile


def own_profile(user: User, profile_id: int) -> Profile:
    """Someone else's profile is not found, so that nobody learns that it exists."""
    return get_object_or_404(Profile, pk=profile_id, owner=user)
