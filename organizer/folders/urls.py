from django.urls import path

from organizer.folders.views import actions, editing, filing, pages

urlpatterns = [
    path("folders/", pages.top_level, name="folders"),
    path("folders/add/", filing.add, name="add_to_folder"),
    path("folders/add/now/", filing.add_now, name="add_to_folder_now"),
    path("folders/new/", editing.create, name="new_folder"),
    path("folders/arrange/", actions.arrange, name="arrange_folders"),
    path("folders/items/<int:item_id>/", editing.item, name="folder_item"),
    path("folders/<int:folder_id>/", pages.folder, name="folder"),
    path("folders/<int:folder_id>/new/", editing.create, name="new_folder"),
    path("folders/<int:folder_id>/edit/", editing.edit, name="edit_folder"),
    path("folders/<int:folder_id>/arrange/", actions.arrange, name="arrange_folders"),
    path("folders/<int:folder_id>/timeline/", pages.timeline, name="folder_timeline"),
]
