JOBS = {
    "privacy.finish_redactions": "erasing.finish_redactions",
}
