from django.urls import path

from organizer.views import topics

urlpatterns = [
    path("breaking/", topics.breaking, name="breaking"),
    path("topics/", topics.topics, name="topics"),
    path("topics/<int:topic_id>/", topics.topic, name="topic"),
    path("topics/subjects/<slug:key>/", topics.subject, name="subject"),
]
