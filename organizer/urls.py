from django.contrib import admin
from django.urls import include, path, reverse_lazy

admin.site.site_header = admin.site.site_title = "Event Organizer"
admin.site.site_url = reverse_lazy("top")  # type: ignore[assignment]
admin.site.index_title = "Administration"

FEATURES = [
    "accounts",
    "alerts",
    "briefings",
    "corrections",
    "folders",
    "onboarding",
    "operations",
    "profiles",
    "reading",
    "search",
    "site",
    "sources",
    "stories",
    "topics",
    "trackers",
    "visibility",
]

urlpatterns = [
    *(path("", include(f"organizer.{feature}.urls")) for feature in FEATURES),
    path("admin/", admin.site.urls),
]
