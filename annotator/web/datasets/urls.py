from django.urls import path

from annotator.web.datasets import exports

in_study = [
    path("datasets/", exports.datasets, name="datasets"),
    path("datasets/<uuid:dataset_id>/", exports.dataset, name="dataset"),
    path("datasets/files/<uuid:file_id>/", exports.download, name="download"),
]
