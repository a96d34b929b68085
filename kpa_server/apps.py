import logging
from typing import Any

from django.apps import AppConfig
from django.contrib.auth import get_user_model, user_login_failed

logger = logging.getLogger("kpa_server.sign_in")


class ServerConfig(AppConfig):
    name = "kpa_server"

    def ready(self) -> None:
        user_login_failed.connect(_log_refusal)


def _log_refusal(credentials: dict[str, Any], request: Any = None, **_: object) -> None:
    name = credentials.get("username", "")
    # What is no account's name is often a password in the wrong box.
    known = get_user_model()._default_manager.filter(username=name).exists()
    address = request.META.get("REMOTE_ADDR") if request else "this machine"
    logger.warning("Refused a sign-in as %s from %s", name if known else "an unknown name", address)
