from django.urls import path

from organizer.operations import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("status/", views.status_page, name="status"),
    path("status/retry/", views.retry_set_aside, name="retry_set_aside"),
]
