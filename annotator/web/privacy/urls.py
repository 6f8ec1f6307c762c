from django.urls import path

from annotator.web.privacy import audit, erasure, masks, originals

in_study = [
    path("posts/<int:item_id>/protect/", originals.protect, name="protect"),
    path("originals/<int:post_id>/", originals.original, name="original"),
    path("settings/erasure/", erasure.erase, name="erase"),
    path("never-mask/", masks.never_mask, name="never_mask"),
    path("audit/", audit.audit, name="audit"),
]
urlpatterns = [
    path("erasures/", erasure.receipts, name="receipts"),
    path("erasures/<uuid:erasure_id>/", erasure.receipt, name="receipt"),
]
