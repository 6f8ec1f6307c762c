"""Load a pretrained text model with its tokenizer, on a GPU if there is one."""

from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from inference.devices import best_device
from inference.encoders.hub import pretrained_folder
from inference.errors import EncoderUnavailable


def load_model(name: str, auto_class: Any, *, must_be_whole: bool = False) -> tuple[Any, Any]:
    """`name` is a hub name or a folder. Code that comes with a model is never run."""
    folder = pretrained_folder(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        model, loaded = auto_class.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    except (OSError, ValueError, SafetensorError) as error:
        raise EncoderUnavailable(name, "it is damaged, or another kind of model") from error
    if must_be_whole and loaded["missing_keys"]:
        raise EncoderUnavailable(name, "it is damaged, or another kind of model")
    return model.to(best_device()).eval(), tokenizer
