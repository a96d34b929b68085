from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from kpa_server.accounts.models import ApiToken, User


class FirstAdminForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ("name",)
        help_texts = {"name": "What will use it, such as “Weekly report script”."}  # noqa: RUF012
