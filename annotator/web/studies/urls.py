from django.urls import path

from annotator.web.studies import (
    batches,
    builder,
    dashboard,
    guide,
    guide_labels,
    projects,
    settings,
)

in_study = [
    path("", dashboard.dashboard, name="dashboard"),
    path("start/", projects.start, name="start"),
    path("guide/", guide.guide, name="guide"),
    path("guide/versions/<int:number>/", guide.guide_version, name="guide_version"),
    path("guide/versions/<int:number>/<str:key>/", guide.affected, name="affected"),
    path("guide/draft/", guide.guide_draft, name="guide_draft"),
    path("guide/draft/new/", guide_labels.guide_label, name="new_label"),
    path("guide/draft/labels/<str:key>/", guide_labels.guide_label, name="guide_label"),
    path("batches/", batches.batches, name="batches"),
    path("batches/workload/", batches.workload, name="workload"),
    path("settings/new-study/design/", builder.design_study, name="design_study"),
    path("settings/", settings.study_settings, name="study_settings"),
    path("settings/new-study/", projects.new_study, name="new_study"),
]
urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/", projects.projects, name="projects"),
    path("projects/new/", projects.new_project, name="new_project"),
    path("projects/new/design/", builder.design_project, name="design_project"),
]
