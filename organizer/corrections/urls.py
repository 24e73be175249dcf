from django.urls import path

from organizer.corrections.views import clusters, history, stories, topics

urlpatterns = [
    path("corrections/", history.history, name="corrections"),
    path("corrections/<int:correction_id>/undo/", history.undo, name="undo_correction"),
    path("clusters/new/", stories.create, name="create_cluster"),
    path("clusters/<int:cluster_id>/stories/", stories.choose, name="correct_stories"),
    path("clusters/<int:cluster_id>/stories/remove/", stories.remove, name="remove_stories"),
    path("clusters/<int:cluster_id>/stories/move/", stories.move, name="move_stories"),
    path("clusters/<int:cluster_id>/stories/add/", stories.add, name="add_stories"),
    path("clusters/<int:cluster_id>/merge/", clusters.merge, name="merge_cluster"),
    path("clusters/<int:cluster_id>/rename/", clusters.rename, name="rename_cluster"),
    path("clusters/<int:cluster_id>/links/", clusters.links, name="correct_links"),
    path("clusters/<int:cluster_id>/topic/", topics.move, name="move_cluster"),
    path("topics/<int:topic_id>/storyline/", topics.move_to_storyline, name="move_topic"),
    path("topics/<int:topic_id>/rename/", topics.rename, name="rename_topic"),
]
