from django.urls import path

from annotation.views.editor import board, history, reviewing, starting

urlpatterns = [
    path("editor/", starting.editor, name="editor"),
    path("drafts/<int:pk>/", board.page, name="draft"),
    path("drafts/<int:pk>/numbers/", board.numbers),
    path("drafts/<int:pk>/effect/", board.effect, name="draft-effect"),
    path("drafts/<int:pk>/review/", reviewing.page, name="draft-review"),
    path("drafts/<int:pk>/discard/", starting.discard, name="draft-discard"),
    path("review-policy/", reviewing.policy, name="review-policy"),
    path("versions/", history.version_list, name="versions"),
    path("versions/compare/", history.comparison, name="versions-compare"),
    path("versions/<int:number>/rollback/", history.roll_back, name="version-rollback"),
    path("versions/<int:number>/differences/", history.differences, name="version-differences"),
]
