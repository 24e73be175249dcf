from django.contrib import admin
from django.contrib.auth import views as auth_views
from django.urls import path

from organizer.onboarding.first_run import needs_administrator
from organizer.views import clusters, health, onboarding, profiles, search

admin.site.site_header = admin.site.site_title = "Event Organizer"
admin.site.index_title = "Administration"

sign_in = auth_views.LoginView.as_view(extra_context={"needs_administrator": needs_administrator})

urlpatterns = [
    path("", clusters.top, name="top"),
    path("clusters/<int:cluster_id>/", clusters.cluster, name="cluster"),
    path("search/", search.search, name="search"),
    path("profiles/", profiles.profiles, name="profiles"),
    path("profiles/<int:profile_id>/", profiles.profile, name="profile"),
    path("profiles/<int:profile_id>/update/", profiles.update, name="update_profile"),
    path("profiles/<int:profile_id>/edit/", profiles.edit, name="edit_profile"),
    path("profiles/<int:profile_id>/delete/", profiles.delete, name="delete_profile"),
    path("setup/<str:token>/", onboarding.setup, name="setup"),
    path("sources/add/", onboarding.choose_sources, name="choose_sources"),
    path("accounts/login/", sign_in, name="login"),
    path("accounts/logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("healthz", health.healthz, name="healthz"),
    path("admin/", admin.site.urls),
]
