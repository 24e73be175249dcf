from django.urls import path

from organizer.views import clusters, front, preferences, read_state, search, stories, styles

urlpatterns = [
    path("", front.top, name="top"),
    path("latest/", front.latest, name="latest"),
    path("clusters/<int:cluster_id>/", clusters.cluster, name="cluster"),
    path("read/", read_state.mark_one, name="mark_read"),
    path("read/all/", read_state.mark_many, name="mark_all_read"),
    path("read/buttons/", read_state.read_buttons, name="read_buttons"),
    path("stories/<int:story_id>/", stories.story, name="story"),
    path("starred/", stories.starred, name="starred"),
    path("starred/change/", stories.star, name="star"),
    path("search/", search.search, name="search"),
    path("preferences/", preferences.preferences, name="preferences"),
    path("muted/", preferences.mutes, name="mutes"),
    path("muted/<int:mute_id>/delete/", preferences.unmute, name="unmute"),
    path("styles.css", styles.styles, name="styles"),
]
