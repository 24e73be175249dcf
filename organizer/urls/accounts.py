from django.contrib.auth import views as auth_views
from django.urls import path

from organizer.onboarding.first_run import needs_administrator
from organizer.views import onboarding

sign_in = auth_views.LoginView.as_view(extra_context={"needs_administrator": needs_administrator})

urlpatterns = [
    path("setup/<str:token>/", onboarding.setup, name="setup"),
    path("sources/add/", onboarding.choose_sources, name="choose_sources"),
    path("accounts/login/", sign_in, name="login"),
    path("accounts/logout/", auth_views.LogoutView.as_view(), name="logout"),
]
