from django.urls import path

from organizer.sources import views

urlpatterns = [
    path("sources/add/", views.choose_sources, name="choose_sources"),
]
