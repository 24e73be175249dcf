from django.urls import path

from organizer.profiles.views import actions, pages

urlpatterns = [
    path("profiles/", pages.profiles, name="profiles"),
    path("profiles/<int:profile_id>/", pages.profile, name="profile"),
    path("profiles/<int:profile_id>/update/", actions.update, name="update_profile"),
    path("profiles/<int:profile_id>/edit/", actions.edit, name="edit_profile"),
    path("profiles/<int:profile_id>/delete/", actions.delete, name="delete_profile"),
    path("profiles/<int:profile_id>/duplicate/", actions.duplicate, name="duplicate_profile"),
    path("profiles/<int:profile_id>/place/", actions.place, name="place_cluster"),
    path("profiles/<int:profile_id>/history/", pages.history, name="profile_history"),
    path("profiles/<int:profile_id>/history/<int:snapshot_id>/", pages.past_update, name="past_update"),
    path("profiles/update/", actions.update_all, name="update_profiles"),
]
