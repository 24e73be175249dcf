from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User

from organizer.accounts.passwords import has_password
from organizer.accounts.preferences import zone_names
from organizer.models import ApiToken, Invitation, Preferences, Role


class NewAccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": UsernameField}
        help_texts = {"email": "Optional. For digests, and for a link if you forget your password."}


class ConfirmedForm(forms.Form):
    """Asks for the password again, of anyone who has one."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput(attrs={"autocomplete": "current-password"})
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if not has_password(user):
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(ConfirmedForm):
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)
    field_order = ["email", "password"]


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["name", "role"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    active = forms.BooleanField(
        label="May sign in",
        required=False,
        help_text="Unticking it ends their sessions, API tokens and feed addresses for good.",
    )


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]


def _zone_choices() -> list[tuple[str, str]]:
    return [("", "Take it from this browser"), *((name, name.replace("_", " ")) for name in sorted(zone_names()))]


class PreferencesForm(forms.ModelForm[Preferences]):
    time_zone = forms.ChoiceField(choices=_zone_choices, required=False)

    class Meta:
        model = Preferences
        fields = ["time_zone", "theme", "shortcuts"]
