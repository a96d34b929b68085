from django.urls import URLPattern, URLResolver, include, path

from mining.views import (
    analyses,
    businesses,
    domains,
    imports,
    jobs,
    overrides,
    reports,
    sharing,
    summaries,
)

# The same pages serve a whole domain and one of its businesses.
drill_down = [
    path("key-points/<int:key_point>/", summaries.key_point, name="key-point"),
    path("unmatched/", summaries.unmatched_sentences, name="unmatched-sentences"),
    path("unmatched/reviews/", summaries.unmatched_reviews, name="unmatched-reviews"),
]

in_domain: list[URLPattern | URLResolver] = [
    path("", domains.domain_detail, name="domain-detail"),
    path("delete/", domains.domain_delete, name="domain-delete"),
    path("exports/<str:name>", domains.download, name="download"),
    path("imports/", imports.import_list, name="import-list"),
    path("imports/new/", imports.import_new, name="import-new"),
    path("imports/<int:pk>/", imports.import_preview, name="import-preview"),
    path("imports/<int:pk>/undo/", imports.import_undo, name="import-undo"),
    path("analyse/", analyses.analysis_new, name="analysis-new"),
    path("jobs/<int:pk>/", jobs.job_detail, name="job-detail"),
    path("jobs/<int:pk>/log/", jobs.job_log, name="job-log"),
    path("jobs/<int:pk>/cancel/", jobs.job_cancel, name="job-cancel"),
    path("corrections/", overrides.override_list, name="override-list"),
    path("corrections/new/", overrides.override_new, name="override-new"),
    path("corrections/<int:pk>/undo/", overrides.override_undo, name="override-undo"),
    path("reports/<slug:name>/", reports.report, name="report"),
    path("reports/<slug:name>.<slug:extension>", reports.report_file, name="report-file"),
    path("sentences/", reports.sentences, name="sentences"),
    path("links/", sharing.link_list, name="link-list"),
    path("links/<int:pk>/revoke/", sharing.link_revoke, name="link-revoke"),
    path("directory/", businesses.directory, name="directory"),
    path("directory/<int:pk>/", businesses.directory_entry, name="directory-entry"),
    path("businesses/", summaries.business_list, name="business-list"),
    path("businesses/<int:business>/", summaries.business_detail, name="business-detail"),
    path("businesses/<int:business>/", include(drill_down)),
    *drill_down,
]

urlpatterns = [
    path("", domains.domain_list, name="domain-list"),
    path("domains/new/", domains.domain_new, name="domain-new"),
    path("shared/<slug:link_key>/", sharing.shared, name="shared"),
    path("shared/<slug:link_key>/sentences/", sharing.shared_sentences, name="shared-sentences"),
    path("shared/<slug:link_key>/report.<slug:extension>", sharing.shared_file, name="shared-file"),
    # Not the slug converter, which refuses letters outside ASCII.
    path("domains/<str:slug>/", include(in_domain)),
]
