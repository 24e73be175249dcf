from django.urls import path

from organizer.views import health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
]
