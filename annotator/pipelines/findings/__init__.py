JOBS = {
    "findings.recount": "agreement.recount",
}
