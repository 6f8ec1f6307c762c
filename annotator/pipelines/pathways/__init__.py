JOBS = {
    "pathways.summarise": "summarising.summarise",
    "pathways.check": "checking.check",
}
