from django.urls import path

from annotator.web.learning import registry

in_study = [
    path("models/", registry.models, name="models"),
    path("models/<uuid:model_id>/", registry.model, name="model"),
    path("models/<uuid:model_id>/download/", registry.model_download, name="model_download"),
]
