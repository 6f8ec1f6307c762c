from django.urls import include, path

urlpatterns = [
    path("", include("annotator.web.urls")),
    path("", include("annotator.web.accounts.sign_in_urls")),
    path("api/v1/", include("annotator.api.urls")),
]
handler404 = "annotator.web.errors.not_found"
handler500 = "annotator.web.errors.server_error"
