from django.urls import path

from annotator.web.findings import agreement

in_study = [
    path("agreement/", agreement.agreement, name="agreement"),
    path("agreement/confusion/", agreement.confusion, name="confusion"),
    path("agreement/anchoring/", agreement.anchoring, name="anchoring"),
    path("agreement/report/", agreement.methods_report, name="methods_report"),
]
