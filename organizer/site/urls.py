from django.urls import path, re_path
from django.views.generic import RedirectView

from organizer.site import views
from organizer.site.api_gateway import gateway
from organizer.web import styles
from organizer.web.access import shared_news

urlpatterns = [
    path("styles.css", styles.styles, name="styles"),
    path("api/v1/", shared_news(RedirectView.as_view(pattern_name="api_reference")), name="api_root"),
    re_path(r"^api/v1/docs/?$", views.reference, name="api_reference"),
    path("api/v1/openapi.json", views.openapi, name="openapi"),
    path("api/v1/<path:route>", gateway, name="api"),
]
