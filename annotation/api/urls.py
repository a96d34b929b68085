from django.urls import path

from annotation.api import work

urlpatterns = [
    path("work/<slug:key>/answers/", work.Answer.as_view()),
    path("work/<slug:key>/", work.Resume.as_view(), name="batch-api"),
]
