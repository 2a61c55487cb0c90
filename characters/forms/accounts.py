from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth_forms
from django.utils.html import format_html

from characters.fields import LineInput
from characters.models import ApiToken, User
from characters.models.accounts import NEEDS_AN_ADMIN
from characters.text import NAME_LENGTH, fold
from characters.web import throttle


class UsernameField(auth_forms.UsernameField):
    def to_python(self, value: Any) -> Any:
        return User.normalize_username(super().to_python(value))


class SignUpForm(auth_forms.BaseUserCreationForm):
    """Creates an account or, given a guest, turns that guest into one."""

    class Meta:
        model = User
        fields = ["username", "display_name"]
        field_classes = {"username": UsernameField}
        help_texts = {
            "username": "For signing in: letters, digits and @ . + - _",
            "display_name": "What others see. Leave it empty to use your username.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["username"] = ""
        if self.instance.is_unnamed:
            self.initial["display_name"] = ""
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].help_text = ""
        self.fields["password2"].label = "Password again"


class OwnPasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        if user.tokens.exists():
            self.fields["end_tokens"] = forms.BooleanField(
                label="Revoke my API tokens too",
                help_text="Tick this if someone else may have used your account.",
                required=False,
            )

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data.get("end_tokens"):
            ApiToken.objects.filter(user=self.user.pk).delete()
        return super().save(commit)


class AdminPasswordForm(auth_forms.AdminPasswordChangeForm):
    def clean_usable_password(self) -> str:
        choice: str = self.cleaned_data["usable_password"]
        if choice == "false" and User.objects.get(pk=self.user.pk).is_the_only_admin:
            raise forms.ValidationError(NEEDS_AN_ADMIN)
        return choice

    def save(self, commit: bool = True) -> Any:
        ApiToken.objects.filter(user=self.user.pk).delete()
        return super().save(commit)


class PasswordLinkForm(auth_forms.SetPasswordForm):
    """Sets a password from a link. A guest also chooses the username to go with it."""

    def __init__(self, user: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        # Django builds the form for a link to a deleted account too, with no user.
        if user and user.is_guest:
            username = SignUpForm().fields["username"]
            username.required, username.widget.attrs["required"] = False, True
            username.validators.append(User.username_validator)
            self.fields = {"username": username} | self.fields

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"] or self.user.username
        if User.objects.filter(username=username).exclude(pk=self.user.pk).exists():
            raise forms.ValidationError("Someone has that username already.")
        return username

    def save(self, commit: bool = True) -> Any:
        self.user.username = self.cleaned_data.get("username", self.user.username)
        ApiToken.objects.filter(user=self.user.pk).delete()
        return super().save(commit)


class SignInForm(auth_forms.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        throttle.SIGN_INS.take(self.request)
        return super().clean()


class AdminSignInForm(SignInForm, AdminAuthenticationForm):
    pass


class NameForm(forms.Form):
    display_name = LineInput(
        label="Your name",
        max_length=NAME_LENGTH,
        widget=forms.TextInput(attrs={"autocomplete": "nickname"}),
    )


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]


class ConfirmForm(forms.Form):
    """Asks for a name to be typed before something is deleted."""

    name = LineInput(widget=forms.TextInput(attrs={"autocomplete": "off"}))

    def __init__(self, *args: Any, expected: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.expected = expected
        self.fields["name"].label = format_html(
            'Type “<bdi translate="no">{}</bdi>” to confirm', expected
        )

    def clean_name(self) -> str:
        if fold(self.cleaned_data["name"]) != fold(self.expected):
            raise forms.ValidationError("That is not the name, so nothing was deleted.")
        return self.expected
