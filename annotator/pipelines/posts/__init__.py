JOBS = {
    "posts.import": "importing.files.run_upload",
    "posts.screen": "screening.screen",
}
