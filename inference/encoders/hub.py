"""Where pretrained weights come from, and where what we derive from them is kept."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from inference.encoders.revisions import PINNED
from inference.errors import EncoderUnavailable

PROBE_SECONDS = 5
TOKENIZER_FILES = ["*.json", "vocab.txt", "merges.txt", "*.model", "*.jinja"]
# In order of preference. Transformers reads the second kind as tensors only, running no code.
WEIGHT_FILES = ["model*.safetensors", "pytorch_model*.bin"]


def machine_cache() -> Path:
    """Shared by every installation of this user, so it holds nothing derived from posts."""
    return Path(os.environ.get("PATHWAYS_CACHE") or user_cache_path("pathways"))


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """Return a folder of the machine's cache, which one process fills while the others wait."""
    folder = machine_cache() / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                partial = Path(f"{folder}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
    return folder


def exported_once(folder_name: str, kind: str, name: str) -> Path:
    """Return a pretrained model as an int8 graph. `kind` is a key of `export.EXPORTS`."""
    return built_once(folder_name, lambda folder: export(kind, name, folder))


def export(kind: str, name: str, folder: Path, *adapters: Path) -> None:
    # Fetch first: with no network, the error should not wait for torch to load.
    paths = [path.resolve() for path in (pretrained_folder(name), folder, *adapters)]
    # In a process of its own, so that whoever serves predictions never holds torch.
    words = [sys.executable, "-m", "inference.encoders.export", kind, *map(str, paths)]
    if subprocess.run(words, cwd=Path(__file__).parents[2], capture_output=True).returncode:
        raise EncoderUnavailable(name, "it is damaged, or another kind of model")


def pretrained_folder(name: str) -> Path:
    """Return the files of a hub name or local folder, using the network only if they are absent."""
    if Path(name).is_dir():
        return Path(name)
    import huggingface_hub as hub

    try:
        if folder := _downloaded(name):
            return folder
        # Downloads retry for minutes; one short request finds out whether there is a network.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json"), timeout=PROBE_SECONDS)
        print(f"Downloading the model {name}. This happens once.", file=sys.stderr)
        for weights in WEIGHT_FILES:
            folder = Path(
                hub.snapshot_download(
                    name, revision=PINNED.get(name), allow_patterns=[*TOKENIZER_FILES, weights]
                )
            )
            if _is_complete(folder):
                return folder
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        raise EncoderUnavailable(name) from error
    raise EncoderUnavailable(name, "it has no weights or no tokenizer")


def is_fetched(name: str) -> bool:
    return Path(name).is_dir() or bool(_downloaded(name))


def revision_of(name: str) -> str | None:
    """The hub's commit that this machine has of a model. A local folder has none."""
    folder = _downloaded(name) if name and not Path(name).is_dir() else None
    return folder.name if folder else None


def _downloaded(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=PINNED.get(name))
    return (
        Path(config).parent
        if isinstance(config, str) and _is_complete(Path(config).parent)
        else None
    )


def _is_complete(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in WEIGHT_FILES) and any(
        any(folder.glob(pattern)) for pattern in ("tokenizer.json", "vocab.*", "*.model")
    )
