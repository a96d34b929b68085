import hashlib
import secrets

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kpa_server.accounts.models import ApiToken, User
from mining.access import Role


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


def create_token(user: User, name: str) -> str:
    """Return the new token's secret, which cannot be had again."""
    secret = f"kpa_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(secret))
    return secret


def use_token(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(digest=_digest(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    # Noting only the day keeps nearly all API reads from needing the write lock.
    if token and token.last_used != (today := timezone.localdate()):
        tokens.update(last_used=today)
    return token


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
