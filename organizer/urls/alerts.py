from django.urls import path

from organizer.alerts import pages

urlpatterns = [
    path("profiles/<int:profile_id>/alerts/", pages.alerts, name="alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/off/", pages.stop, name="stop_alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/test/", pages.send_test, name="test_alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/retry/", pages.retry, name="retry_alerts"),
    path("feeds/<slug:secret>.atom", pages.feed, name="alert_feed"),
]
