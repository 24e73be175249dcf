from django.urls import path, re_path
from django.views.generic import RedirectView

from organizer.access import shared_news
from organizer.api import pages
from organizer.api.gateway import gateway

urlpatterns = [
    path("preferences/tokens/new/", pages.new_token, name="new_token"),
    path("preferences/tokens/<int:token_id>/revoke/", pages.revoke_token, name="revoke_token"),
    path("api/v1/", shared_news(RedirectView.as_view(pattern_name="api_reference")), name="api_root"),
    re_path(r"^api/v1/docs/?$", pages.reference, name="api_reference"),
    path("api/v1/openapi.json", pages.openapi, name="openapi"),
    path("api/v1/<path:route>", gateway, name="api"),
]
