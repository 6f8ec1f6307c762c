JOBS = {
    "learning.train": "training.job.train",
    "learning.compare": "training.reviews.compare_models",
    "learning.find_suspects": "training.reviews.find_suspects",
    "learning.import_folder": "training.transfer.adopt",
    "learning.import_model": "training.transfer.adopt_upload",
    "learning.suggest": "suggesting.suggest",
}
