import json
from argparse import ArgumentParser
from pathlib import Path

from tqdm import tqdm

from inference.encoders.adapters import write_adapter
from inference.encoders.embeddings import MemoryCache
from inference.rebuild.calibrating import calibrated, ngram_heads
from inference.rebuild.corpus import examples
from inference.rebuild.tuning import tune
from inference.weights import SETTINGS_FILE, WEIGHTS_FOLDER, Settings

# Thresholds, read off the curves of the rows kept for choosing. `standard` is about the lowest at
# which under 5% of the ordinary development statements are flagged.
SCREEN = {"low": 0.4, "standard": 0.1, "high": 0.03}
SCHEMES = {"abcd": 0.5, "distortions": 0.3, "suicide-risk": 0.5}


def rebuild(data: Path, folder: Path) -> None:
    training, cache = list(examples(data, "fit")), MemoryCache()
    tuned = tune(training, tqdm)
    adapter = write_adapter(tuned.changes, folder)
    heads = calibrated(adapter, tuned.weights, tuned.bias, ngram_heads(training), data, cache)
    settings = Settings(heads=heads.save(folder), screen=SCREEN, schemes=SCHEMES)
    (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = ArgumentParser(description="Rebuild the shipped weights, in about 20 minutes.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FOLDER, help="an existing folder")
    given = parser.parse_args()
    rebuild(given.data, given.output)
    print("Now measure them: ./run benchmark screen starter")
