from django.urls import path

from organizer.stories import views

urlpatterns = [
    path("stories/<int:story_id>/", views.story, name="story"),
    path("starred/", views.starred, name="starred"),
    path("starred/change/", views.star, name="star"),
]
