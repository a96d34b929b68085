from django.urls import include, path

from mining.api import (
    analyses,
    arrivals,
    businesses,
    domains,
    imports,
    jobs,
    overrides,
    reports,
    summaries,
    trainings,
)

in_domain = [
    path("", domains.DomainDetail.as_view()),
    path("imports/", imports.ImportList.as_view()),
    path("imports/<int:pk>/", imports.ImportDetail.as_view()),
    path("imports/<int:pk>/preview/", imports.ImportPreview.as_view()),
    path("imports/<int:pk>/confirm/", imports.ImportConfirm.as_view()),
    path("imports/<int:pk>/undo/", imports.ImportUndo.as_view()),
    path("analyses/", analyses.AnalysisList.as_view()),
    path("analyses/<int:pk>/", analyses.AnalysisDetail.as_view()),
    path("analyses/<int:pk>/arrivals/", arrivals.ArrivalList.as_view()),
    path("trainings/", trainings.TrainingList.as_view()),
    path("jobs/", jobs.JobList.as_view()),
    path("jobs/<int:pk>/", jobs.JobDetail.as_view()),
    path("jobs/<int:pk>/cancel/", jobs.JobCancel.as_view()),
    path("directory/", businesses.Directory.as_view()),
    path("directory/<int:pk>/", businesses.DirectoryEntry.as_view()),
    path("directory/<int:pk>/merge/", businesses.Merge.as_view()),
    path("directory/<int:pk>/separate/", businesses.Part.as_view()),
    path("regions/", businesses.Regions.as_view()),
    path("businesses/", summaries.BusinessList.as_view()),
    path("summary/", summaries.SummaryDetail.as_view()),
    path("key-points/", summaries.KeyPointList.as_view()),
    path("key-points/<int:key_point>/matches/", summaries.MatchList.as_view()),
    path("unmatched-sentences/", summaries.UnmatchedSentenceList.as_view()),
    path("unmatched-reviews/", summaries.UnmatchedReviewList.as_view()),
    path("overrides/", overrides.OverrideList.as_view()),
    path("overrides/<int:pk>/", overrides.OverrideDetail.as_view()),
    path("reports/<slug:name>/", reports.ReportDetail.as_view()),
    path("reports/<slug:name>.<slug:extension>", reports.ReportFile.as_view()),
    path("sentences/", reports.SentenceList.as_view()),
    path("links/", reports.LinkList.as_view()),
    path("links/<int:pk>/", reports.LinkDetail.as_view()),
    path("exports/<str:name>", domains.Export.as_view()),
]

urlpatterns = [
    path("domains/", domains.DomainList.as_view()),
    path("domains/<str:slug>/", include(in_domain)),
]
