from django.urls import path

from organizer.views import health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("status/", health.status_page, name="status"),
    path("status/retry/", health.retry_set_aside, name="retry_set_aside"),
]
