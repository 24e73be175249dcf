from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.urls import path

from organizer.accounts.views import account, api_tokens, email_addresses, people, sign_in

urlpatterns = [
    path("accounts/login/", sign_in.SignIn.as_view(), name="login"),
    path("accounts/logout/", login_not_required(auth_views.LogoutView.as_view()), name="logout"),
    path("accounts/register/", sign_in.register, name="register"),
    path("accounts/invitation/<str:token>/", sign_in.invitation, name="invitation"),
    path("accounts/forgotten/", sign_in.forgotten_password, name="forgotten_password"),
    path("accounts/reset/<uidb64>/<token>/", sign_in.SetPassword.as_view(), name="password_reset_confirm"),
    path("accounts/password/", account.change_password, name="change_password"),
    path("accounts/email/", email_addresses.change, name="change_email"),
    path("accounts/email/confirm/", email_addresses.ask_confirmation, name="ask_confirmation"),
    path("accounts/confirm/<str:token>/", email_addresses.confirm, name="confirm_address"),
    path("accounts/export/", account.export, name="export_account"),
    path("accounts/delete/", account.delete, name="delete_account"),
    path("preferences/", account.preferences, name="preferences"),
    path("preferences/tokens/new/", api_tokens.new_token, name="new_token"),
    path("preferences/tokens/<int:token_id>/revoke/", api_tokens.revoke_token, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/invitations/<int:invitation_id>/withdraw/", people.withdraw, name="withdraw_invitation"),
]
