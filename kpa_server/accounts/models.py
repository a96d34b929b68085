from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone

from mining.access import Role, allows, is_limited


class UserManager(BaseUserManager["User"]):
    def create_user(
        self, username: str, password: str | None = None, role: Role = Role.ANNOTATOR
    ) -> "User":
        user = self.model(username=username, role=role)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, Role.ADMIN)


class User(AbstractBaseUser):
    """A person whose role alone decides what they may do: there are no groups or permissions."""

    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    is_active = models.BooleanField(
        "active", default=True, help_text="Untick to stop this person's sign-in and API tokens."
    )
    # A switch of its own, or an analyst whose last domain was deleted would gain them all.
    limited = models.BooleanField(
        "limited to some domains",
        default=False,
        db_default=False,
        help_text="This analyst sees only the domains ticked below, and cannot create any.",
    )
    domains = models.ManyToManyField("mining.Domain", related_name="analysts", blank=True)
    created = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    @property
    def is_analyst(self) -> bool:
        return allows(Role.ANALYST, self)

    @property
    def is_limited(self) -> bool:
        return is_limited(self)

    # Django's admin asks these three.

    @property
    def is_staff(self) -> bool:
        return self.is_active and self.role == Role.ADMIN

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class ApiToken(models.Model):
    """Lets a script act as its owner. Only a hash of the secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(editable=False)
    last_used = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.name

    @property
    def expired(self) -> bool:
        return self.expires <= timezone.now()
