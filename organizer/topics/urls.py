from django.urls import path

from organizer.topics import views

urlpatterns = [
    path("breaking/", views.breaking, name="breaking"),
    path("topics/", views.topics, name="topics"),
    path("topics/<int:topic_id>/", views.topic, name="topic"),
    path("topics/subjects/<slug:key>/", views.subject, name="subject"),
]
