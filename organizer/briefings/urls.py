from django.urls import path

from organizer.briefings import views

urlpatterns = [
    path("folders/<int:folder_id>/briefing.<slug:extension>", views.of_folder, name="folder_briefing"),
    path("profiles/<int:profile_id>/briefing.<slug:extension>", views.of_profile, name="profile_briefing"),
]
