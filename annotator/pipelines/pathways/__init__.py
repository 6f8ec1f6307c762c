JOBS = {
    "pathways.summarise": "summarising.summarise",
    "pathways.check": "summarising.check",
}
