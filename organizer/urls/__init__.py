from django.contrib import admin
from django.urls import include, path, reverse_lazy

admin.site.site_header = admin.site.site_title = "Event Organizer"
admin.site.site_url = reverse_lazy("top")  # type: ignore[assignment]
admin.site.index_title = "Administration"

PARTS = [
    "reading",
    "topics",
    "profiles",
    "tracking",
    "folders",
    "corrections",
    "alerts",
    "accounts",
    "operations",
    "api",
]

urlpatterns = [
    *(path("", include(f"organizer.urls.{part}")) for part in PARTS),
    path("admin/", admin.site.urls),
]
