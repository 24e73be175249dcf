from django.urls import path

from organizer.reading.views import clusters, front, read_state

urlpatterns = [
    path("", front.top, name="top"),
    path("latest/", front.latest, name="latest"),
    path("clusters/<int:cluster_id>/", clusters.cluster, name="cluster"),
    path("read/", read_state.mark_one, name="mark_read"),
    path("read/all/", read_state.mark_many, name="mark_all_read"),
    path("read/buttons/", read_state.read_buttons, name="read_buttons"),
]
