from django.contrib import admin
from django.urls import include, path

from kpa_server import failures
from kpa_server.api import views as api
from kpa_server.intake.middleware import bad_request

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/docs/", api.docs, name="api-docs"),
    path("api/v1/schema/", api.Schema.as_view(), name="api-schema"),
    path("api/v1/tokens/", include("kpa_server.accounts.api")),
    path("api/v1/", include("annotation.api.urls")),
    path("api/v1/", include("mining.api.urls")),
    path("", include("kpa_server.accounts.urls")),
    path("", include("annotation.views.urls")),
    path("", include("mining.views.urls")),
]

handler400 = bad_request
handler404 = api.not_found
handler500 = failures.server_error
