from django.urls import path

from organizer.onboarding import views

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
]
