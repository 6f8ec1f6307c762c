from django.urls import path

from annotator.web.posts import conversations, imports, post, search

in_study = [
    path("posts/", search.posts, name="posts"),
    path("posts/<int:item_id>/", post.post, name="post"),
    path("posts/<int:item_id>/gold/", post.gold, name="gold"),
    path("posts/<int:item_id>/example/", post.example, name="example"),
    path("speakers/", conversations.speakers, name="speakers"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<uuid:import_id>/", imports.one_import, name="import"),
    path("imports/<uuid:import_id>/rejected/", imports.rejected_rows, name="rejected_rows"),
]
