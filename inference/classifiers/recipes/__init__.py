"""One module for each recipe, each with `train(run) -> Classifier`."""
