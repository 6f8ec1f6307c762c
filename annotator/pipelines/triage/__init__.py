JOBS = {
    "triage.score": "scoring.score_backlog",
    "triage.notify": "notices.send_notices",
}
