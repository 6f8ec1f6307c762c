from django.urls import include, path

from annotator.web.accounts import urls as accounts
from annotator.web.datasets import urls as datasets
from annotator.web.findings import urls as findings
from annotator.web.labelling import urls as labelling
from annotator.web.learning import urls as learning
from annotator.web.llm import urls as llm
from annotator.web.operations import urls as operations
from annotator.web.pathways import urls as pathways
from annotator.web.posts import urls as posts
from annotator.web.privacy import urls as privacy
from annotator.web.studies import urls as studies
from annotator.web.triage import urls as triage

FEATURES = (
    accounts,
    datasets,
    findings,
    labelling,
    learning,
    llm,
    operations,
    pathways,
    posts,
    privacy,
    studies,
    triage,
)

in_study = [route for feature in FEATURES for route in feature.in_study]
urlpatterns = [
    *(route for feature in FEATURES for route in getattr(feature, "urlpatterns", [])),
    path("studies/<uuid:study_id>/", include(in_study)),
]
