from django.urls import path

from annotator.api import (
    datasets,
    findings,
    labelling,
    learning,
    operations,
    pathways,
    posts,
    privacy,
    reference,
    studies,
    triage,
)

FEATURES = (
    datasets,
    findings,
    labelling,
    learning,
    operations,
    pathways,
    posts,
    privacy,
    studies,
    triage,
)
IN_STUDY = {rest: view for feature in FEATURES for rest, view in feature.IN_STUDY.items()}

urlpatterns = [
    path("", reference.reference, name="api_reference"),
    path("openapi.json", reference.schema, name="api_schema"),
    path("pathway", pathways.Pathways.as_view()),
    path("projects", studies.Projects.as_view()),
    *(path(f"studies/<uuid:study_id>{rest}", view.as_view()) for rest, view in IN_STUDY.items()),
]
