from django.urls import path

from annotator.web.pathways import quick_pathway, summaries

in_study = [
    path("pathways/", summaries.pathways, name="pathways"),
    path("pathways/<int:item_id>/", summaries.pathway, name="pathway"),
]
urlpatterns = [
    path("quick-pathway/", quick_pathway.quick_pathway, name="quick_pathway"),
]
