from django.urls import path

from annotator.web.pathways import authors, live, quick_pathway, summaries

in_study = [
    path("pathways/", summaries.pathways, name="pathways"),
    path("pathways/live/", live.live_pathway, name="live_pathway"),
    path("pathways/authors/<int:author_id>/", authors.author_pathways, name="author_pathways"),
    path("pathways/<int:item_id>/", summaries.pathway, name="pathway"),
    path("pathways/<int:item_id>/<slug:kind>/", summaries.pathway_file, name="pathway_file"),
]
urlpatterns = [
    path("quick-pathway/", quick_pathway.quick_pathway, name="quick_pathway"),
    path("quick-pathway/correction/", quick_pathway.correction, name="quick_pathway_correction"),
    path("quick-pathway/file/", quick_pathway.file, name="quick_pathway_file"),
]
