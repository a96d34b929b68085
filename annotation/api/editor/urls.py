from django.urls import include, path

from annotation.api.editor import drafts, evidence, review, versions

in_draft = [
    path("", drafts.DraftDetail.as_view(), name="draft-api"),
    path("edits/", drafts.EditList.as_view()),
    path("undo/", drafts.Undo.as_view()),
    path("redo/", drafts.Redo.as_view()),
    path("evidence/", evidence.Evidence.as_view()),
    path("effect/", evidence.Effect.as_view()),
    path("proposals/", evidence.Proposals.as_view()),
    path("dismissals/", evidence.Dismissals.as_view()),
    path("diff/", review.Diff.as_view()),
    path("comments/", review.Comments.as_view()),
    path("submit/", review.Submit.as_view()),
    path("approve/", review.Approve.as_view()),
    path("request-changes/", review.RequestChanges.as_view()),
    path("publish/", review.Publish.as_view()),
]

urlpatterns = [
    path("drafts/", drafts.DraftList.as_view()),
    path("drafts/<int:pk>/", include(in_draft)),
    path("review-policy/", review.Policy.as_view()),
    path("editor-events/", versions.EventList.as_view()),
    path("versions/", versions.VersionList.as_view()),
    path("versions/<int:number>/key-points/", versions.Entries.as_view()),
    path("versions/<int:number>/diff/<int:other>/", versions.Comparison.as_view()),
    path("versions/<int:number>/rollback/", versions.Rollback.as_view()),
    path("versions/<int:number>/differences/", versions.Differences.as_view()),
]
