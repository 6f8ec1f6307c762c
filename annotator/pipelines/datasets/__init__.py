JOBS = {
    "datasets.export": "exporting.export",
    "datasets.compare": "exporting.compare_datasets",
}
