import hashlib
import secrets
from datetime import timedelta

from axes.utils import reset
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kpa_server.accounts.models import ApiToken, User
from mining.access import Role

TOKEN_DAYS = 90


def setup_key() -> str | None:
    """The secret in the link that creates the first admin, or None once there is one.

    It follows from the secret key, so every web process knows it and nothing more is stored.
    """
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_admin(username: str, password: str) -> User | None:
    """Create the admin, unless someone else has just used the link."""
    return User.objects.create_superuser(username, password) if setup_key() else None


def create_token(user: User, name: str, days: int = TOKEN_DAYS) -> str:
    """Return the new token's secret, which cannot be had again."""
    secret = f"kpa_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(secret), expires=timezone.now() + timedelta(days))
    return secret


def use_token(secret: str) -> ApiToken | None:
    """It may have expired, which its holder should be told."""
    tokens = ApiToken.objects.filter(digest=_digest(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    # Noting only the day keeps nearly all API reads from needing the write lock.
    if token and not token.expired and token.last_used != (today := timezone.localdate()):
        tokens.update(last_used=today)
    return token


def revoke_token(user: User, pk: int) -> ApiToken:
    token = get_object_or_404(user.tokens, pk=pk)
    token.delete()
    return token


def after_password_reset(user: User) -> None:
    """Whoever knew the old password may have made tokens. Sessions end with it by themselves."""
    user.tokens.all().delete()
    reset(username=user.username)


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
