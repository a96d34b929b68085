"""The classes that every API endpoint shares."""

from rest_framework import authentication, pagination
from rest_framework.exceptions import AuthenticationFailed

from kpa_server.accounts import services
from kpa_server.accounts.models import ApiToken, User


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = services.use_token(key)
        if token is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        if token.expired:
            detail = f"This token expired on {token.expires:%Y-%m-%d}. Create a new one."
            raise AuthenticationFailed({"detail": detail, "code": "token_expired"})
        return token.user, token


class Pagination(pagination.PageNumberPagination):
    page_size_query_param = "page_size"
    max_page_size = 500
