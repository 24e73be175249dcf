from django.urls import path

from organizer.views import topics

urlpatterns = [
    path("topics/<int:topic_id>/", topics.topic, name="topic"),
]
