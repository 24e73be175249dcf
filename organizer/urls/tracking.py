from django.urls import path

from organizer.views import tracker_seeds, tracking

urlpatterns = [
    path("tracking/new/", tracker_seeds.choose, name="new_tracker"),
    path("tracking/start/", tracker_seeds.start, name="start_tracker"),
    path("profiles/<int:profile_id>/feedback/", tracking.feedback, name="tracker_feedback"),
    path("profiles/<int:profile_id>/matches/", tracking.matches, name="tracker_matches"),
]
