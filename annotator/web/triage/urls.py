from django.urls import path

from annotator.web.triage import flags, settings

in_study = [
    path("triage/", flags.triage, name="triage"),
    path("triage/count/", flags.triage_count, name="triage_count"),
    path("triage/<int:post_id>/", flags.flag, name="flag"),
    path("settings/safeguards/", settings.safeguards, name="safeguards"),
]
