from django.urls import path

from annotator.web.operations import jobs, status

in_study = [
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/<uuid:job_id>/", jobs.job, name="job"),
]
urlpatterns = [
    path("healthz", status.health, name="health"),
    path("readyz", status.readiness, name="readiness"),
    path("metrics", status.metrics, name="metrics"),
    path("status/", status.status, name="status"),
]
