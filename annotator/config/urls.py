from django.urls import include, path

urlpatterns = [path("", include("annotator.web.urls"))]
handler404 = "annotator.web.errors.not_found"
handler500 = "annotator.web.errors.server_error"
