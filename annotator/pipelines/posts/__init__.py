JOBS = {
    "posts.import": "importing.uploads.run_upload",
    "posts.screen": "screening.screen",
}
