from django.urls import path

from annotation.views import joining, labelling

urlpatterns = [
    path("work/", joining.work, name="work"),
    path("work/<slug:key>/", labelling.batch_page, name="batch"),
    path("join/<slug:key>/", joining.join, name="join"),
    path("campaigns/<int:pk>/preview/", labelling.preview, name="campaign-preview"),
]
