from django.urls import path

from organizer.search import views

urlpatterns = [
    path("search/", views.search, name="search"),
]
