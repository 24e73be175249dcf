from django.urls import path

from organizer.alerts import views

urlpatterns = [
    path("profiles/<int:profile_id>/alerts/", views.alerts, name="alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/off/", views.stop, name="stop_alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/test/", views.send_test, name="test_alerts"),
    path("profiles/<int:profile_id>/alerts/<int:channel_id>/retry/", views.retry, name="retry_alerts"),
    path("unsubscribe/<slug:secret>/", views.unsubscribe, name="unsubscribe"),
    path("feeds/<slug:secret>.atom", views.feed, name="alert_feed"),
]
