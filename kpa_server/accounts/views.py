from typing import cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kpa_server.accounts import services
from kpa_server.accounts.forms import FirstAdminForm, TokenForm
from kpa_server.accounts.models import User
from mining.access import Role, public, requires


@public
class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(needs_admin=services.setup_key() is not None, **kwargs)


@public
class SignOut(auth_views.LogoutView):
    pass


@requires(Role.ANNOTATOR)
class ChangePassword(SuccessMessageMixin[PasswordChangeForm], auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = "/"
    success_message = "Your password has been changed."


@public
@never_cache
def setup(request: HttpRequest, key: str) -> HttpResponse:
    expected = services.setup_key()
    if expected is None or not constant_time_compare(key, expected):
        messages.info(request, "That set-up link is not valid, or has already been used.")
        return redirect("login")
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    fields = form.cleaned_data
    if admin := services.create_first_admin(fields["username"], fields["password1"]):
        login(request, admin, "django.contrib.auth.backends.ModelBackend")
    return redirect("/")


@requires(Role.ANALYST)
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = cast("User", request.user)
    form = TokenForm(request.POST if request.method == "POST" else None)
    secret = None
    if form.is_valid():
        # Shown in this response, since a redirect would have to store the secret on its way.
        secret = services.create_token(user, **form.cleaned_data)
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@requires(Role.ANALYST)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = services.revoke_token(cast("User", request.user), pk)
    messages.success(request, f"The token “{token}” has been revoked.")
    return redirect("tokens")
