JOBS = {
    "triage.score": "scoring.score_backlog",
    "triage.fit": "fitting.fit_screen",
    "triage.notify": "notices.send_notices",
}
