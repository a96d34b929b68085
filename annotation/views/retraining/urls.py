from django.urls import path

from annotation.views.retraining import adapting, precision, starting, versions

urlpatterns = [
    path("", versions.model_list, name="model-list"),
    path("retrain/", starting.retrain, name="model-retrain"),
    path("adapt/", adapting.page, name="model-adapt"),
    path("remine/", starting.remine, name="model-remine"),
    path("precision/", precision.page, name="model-precision"),
    path("<int:pk>/", versions.model_detail, name="model-detail"),
    path("<int:pk>/labels.csv", versions.labels, name="model-labels"),
    path("<int:pk>/activate/", versions.activate, name="model-activate"),
    path("<int:pk>/rollback/", versions.roll_back, name="model-rollback"),
]
