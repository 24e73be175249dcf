from django.urls import path

from organizer.views import briefings, filing, folder_actions, folder_editing, folders

urlpatterns = [
    path("folders/", folders.top_level, name="folders"),
    path("folders/add/", filing.add, name="add_to_folder"),
    path("folders/add/now/", filing.add_now, name="add_to_folder_now"),
    path("folders/new/", folder_editing.create, name="new_folder"),
    path("folders/arrange/", folder_actions.arrange, name="arrange_folders"),
    path("folders/items/<int:item_id>/", folder_editing.item, name="folder_item"),
    path("folders/<int:folder_id>/", folders.folder, name="folder"),
    path("folders/<int:folder_id>/new/", folder_editing.create, name="new_folder"),
    path("folders/<int:folder_id>/edit/", folder_editing.edit, name="edit_folder"),
    path("folders/<int:folder_id>/arrange/", folder_actions.arrange, name="arrange_folders"),
    path("folders/<int:folder_id>/timeline/", folders.timeline, name="folder_timeline"),
    path("folders/<int:folder_id>/briefing.<slug:extension>", briefings.of_folder, name="folder_briefing"),
    path("profiles/<int:profile_id>/briefing.<slug:extension>", briefings.of_profile, name="profile_briefing"),
]
