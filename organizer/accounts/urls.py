from django.contrib.auth import views as auth_views
from django.urls import path, reverse_lazy

from organizer.accounts.views import account, api_tokens, people, sign_in

set_password = auth_views.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("top"),
)

urlpatterns = [
    path("accounts/login/", sign_in.SignIn.as_view(), name="login"),
    path("accounts/logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("accounts/register/", sign_in.register, name="register"),
    path("accounts/invitation/<str:token>/", sign_in.invitation, name="invitation"),
    path("accounts/forgotten/", sign_in.forgotten_password, name="forgotten_password"),
    path("accounts/reset/<uidb64>/<token>/", set_password, name="password_reset_confirm"),
    path("accounts/password/", account.change_password, name="change_password"),
    path("accounts/email/", account.change_email, name="change_email"),
    path("accounts/export/", account.export, name="export_account"),
    path("accounts/delete/", account.delete, name="delete_account"),
    path("preferences/", account.preferences, name="preferences"),
    path("preferences/tokens/new/", api_tokens.new_token, name="new_token"),
    path("preferences/tokens/<int:token_id>/revoke/", api_tokens.revoke_token, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/invitations/<int:invitation_id>/withdraw/", people.withdraw, name="withdraw_invitation"),
]
