from django.urls import path

from annotator.web.triage import flags, samples, screen, settings

in_study = [
    path("triage/", flags.triage, name="triage"),
    path("triage/count/", flags.triage_count, name="triage_count"),
    path("triage/<int:post_id>/", flags.flag, name="flag"),
    path("triage/<int:post_id>/author/", flags.author, name="flagged_author"),
    path("triage/screen/", screen.risk_screen, name="risk_screen"),
    path("triage/sample/", samples.sample, name="risk_sample"),
    path("settings/safeguards/", settings.safeguards, name="safeguards"),
]
