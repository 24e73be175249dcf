from django.urls import path

from organizer.trackers.views import feedback, seeds

urlpatterns = [
    path("tracking/new/", seeds.choose, name="new_tracker"),
    path("tracking/start/", seeds.start, name="start_tracker"),
    path("profiles/<int:profile_id>/feedback/", feedback.feedback, name="tracker_feedback"),
    path("profiles/<int:profile_id>/matches/", feedback.matches, name="tracker_matches"),
]
