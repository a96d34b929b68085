from django.urls import path

from annotation.api.retraining import adapting, views

urlpatterns = [
    path("", views.ModelList.as_view()),
    path("labels/", views.LabelPlan.as_view()),
    path("retrain/", views.Retrain.as_view()),
    path("adapt/", adapting.Adapt.as_view()),
    path("remine/", views.Remine.as_view()),
    path("precision/", views.Precision.as_view()),
    path("<int:pk>/", views.ModelDetail.as_view()),
    path("<int:pk>/labels.csv", views.FrozenLabels.as_view()),
    path("<int:pk>/activate/", views.Activate.as_view()),
    path("<int:pk>/rollback/", views.RollBack.as_view()),
]
