JOBS = {
    "privacy.finish_redactions": "erasing.finish_redactions",
    "privacy.follow_never_masked": "sparing.follow_never_masked",
}
