JOBS = {
    "findings.recount": "analyses.recount",
    "findings.analyse": "analyses.recount",
    "findings.estimate": "estimating.estimate",
}
