from django.urls import path

from organizer.views import profile_actions, profiles

urlpatterns = [
    path("profiles/", profiles.profiles, name="profiles"),
    path("profiles/<int:profile_id>/", profiles.profile, name="profile"),
    path("profiles/<int:profile_id>/update/", profile_actions.update, name="update_profile"),
    path("profiles/<int:profile_id>/edit/", profile_actions.edit, name="edit_profile"),
    path("profiles/<int:profile_id>/delete/", profile_actions.delete, name="delete_profile"),
    path("profiles/<int:profile_id>/duplicate/", profile_actions.duplicate, name="duplicate_profile"),
    path("profiles/<int:profile_id>/place/", profile_actions.place, name="place_cluster"),
    path("profiles/<int:profile_id>/history/", profiles.history, name="profile_history"),
    path("profiles/<int:profile_id>/history/<int:snapshot_id>/", profiles.past_update, name="past_update"),
    path("profiles/update/", profile_actions.update_all, name="update_profiles"),
]
