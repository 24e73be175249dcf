from django.urls import path

from organizer.visibility import views

urlpatterns = [
    path("muted/", views.mutes, name="mutes"),
    path("muted/<int:mute_id>/delete/", views.unmute, name="unmute"),
]
