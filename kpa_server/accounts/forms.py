from typing import Any

from django import forms
from django.contrib.auth.forms import AdminPasswordChangeForm, BaseUserCreationForm

from kpa_server.accounts import services
from kpa_server.accounts.models import ApiToken, User


class FirstAdminForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)


class TokenForm(forms.ModelForm[ApiToken]):
    days = forms.TypedChoiceField(
        label="Expires after",
        choices={7: "A week", 30: "30 days", 90: "90 days", 365: "A year"},
        coerce=int,
        required=False,
        initial=services.TOKEN_DAYS,
        empty_value=services.TOKEN_DAYS,  # type: ignore[arg-type]
    )

    class Meta:
        model = ApiToken
        fields = ("name",)
        help_texts = {"name": "What will use it, such as “Weekly report script”."}  # noqa: RUF012


class PasswordResetForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.fields["password2"].help_text = (
            "Enter it again. Saving signs this person out everywhere, revokes their API tokens, "
            "and lifts any lock on their sign-in."
        )

    def save(self, commit: bool = True) -> User:
        user: User = super().save(commit)
        services.after_password_reset(user)
        return user
