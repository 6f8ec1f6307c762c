from django.urls import path

from annotator.web.findings import agreement, downloads, findings, variables

in_study = [
    path("agreement/", agreement.agreement, name="agreement"),
    path("agreement/confusion/", agreement.confusion, name="confusion"),
    path("agreement/anchoring/", agreement.anchoring, name="anchoring"),
    path("agreement/report/", agreement.methods_report, name="methods_report"),
    path("findings/", findings.findings, name="findings"),
    path("findings/posts/", findings.findings_posts, name="findings_posts"),
    path("findings/estimate/", findings.estimate, name="estimate"),
    path("findings/variables/", variables.variables, name="variables"),
    path("findings/files/", downloads.findings_files, name="findings_files"),
    path("findings/files/report/", downloads.findings_report, name="findings_report"),
    path("findings/files/table.<slug:kind>", downloads.findings_table, name="findings_table"),
    path("findings/figures/<slug:name>/", findings.findings_figure, name="findings_figure"),
    path("findings/<slug:tab>/", findings.findings, name="findings_tab"),
]
