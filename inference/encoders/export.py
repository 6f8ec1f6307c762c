"""From pretrained files to a torch module, and from a torch module to an int8 ONNX graph."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from inference.encoders.adapters import read_changes
from inference.encoders.pretrained import load_model
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE
from inference.errors import EncoderUnavailable

LARGE_TABLE = 10_000  # Rows: a vocabulary, not a table of positions.


def load_pretrained(name: str, auto_class: Any = transformers.AutoModel) -> tuple[Any, Tokenizer]:
    """Return the encoder and its tokenizer, which neither cuts nor pads."""
    encoder, wrapper = load_model(name, auto_class)
    if encoder.config.is_encoder_decoder or not hasattr(wrapper, "backend_tokenizer"):
        raise EncoderUnavailable(name, "its files are not those of a text encoder")
    tokenizer = wrapper.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return encoder, tokenizer


class Int8Embedding(torch.nn.Module):
    """A scale for each token loses less than one for the table, and keeps the export small."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        scales = (table.amax(1).maximum(-table.amin(1)) / 127).clamp(min=1e-12)[:, None]
        blocks = zip(table.split(4096), scales.split(4096), strict=True)
        rows = torch.cat([(block / scale).round().to(torch.int8) for block, scale in blocks])
        self.register_buffer("scales", scales)
        self.register_buffer("rows", rows)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.rows[ids].float() * self.scales[ids]


def export_graph(network: torch.nn.Module) -> bytes:
    """Trace `network(ids, focus)` for one unpadded window, and store its weights as int8.

    The network cannot be trained afterwards.
    """
    network.cpu().eval()
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Embedding) and child.num_embeddings > LARGE_TABLE:
                setattr(module, name, Int8Embedding(child.weight.detach()))
    ids = torch.full((1, 9), 2)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        torch.onnx.export(
            network,
            (ids, torch.ones_like(ids)),
            exact,
            input_names=["ids", "focus"],
            dynamic_axes={"ids": {1: "tokens"}, "focus": {1: "tokens"}},
            opset_version=17,
            dynamo=False,  # The tracer takes seconds where the compiler takes a minute.
        )
        logging.disable(logging.WARNING)  # The quantiser gives advice through the root logger.
        try:
            quantize_dynamic(
                exact,
                small,
                op_types_to_quantize=["MatMul"],
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,  # Eight-bit products overflow on processors without VNNI.
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


class TokenSum(torch.nn.Module):
    """Summed, not averaged, so that a long text's windows add up in proportion to their length."""

    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, focus: torch.Tensor) -> torch.Tensor:
        return (self.encoder(input_ids=ids)[0] * focus[..., None]).sum(1)


class PersonScore(torch.nn.Module):
    """Each token's probability of being part of a person's name."""

    def __init__(self, tagger: Any) -> None:
        super().__init__()
        self.tagger = tagger
        self.columns = [at for at, tag in tagger.config.id2label.items() if "PER" in tag]
        assert self.columns

    def forward(self, ids: torch.Tensor, focus: torch.Tensor) -> torch.Tensor:
        return self.tagger(input_ids=ids)[0].softmax(-1)[..., self.columns].sum(-1)


EXPORTS: dict[str, Any] = {
    "sentences": (TokenSum, transformers.AutoModel),
    "names": (PersonScore, transformers.AutoModelForTokenClassification),
}


def export_to(kind: str, name: str, folder: Path, *adapters: Path) -> None:
    wrapper, auto_class = EXPORTS[kind]
    model, tokenizer = load_pretrained(name, auto_class)
    for adapter in adapters:
        for part, change in read_changes(adapter).items():
            model.cpu().get_parameter(part).data += torch.from_numpy(change)
    (folder / GRAPH_FILE).write_bytes(export_graph(wrapper(model)))
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)


if __name__ == "__main__":
    export_to(sys.argv[1], sys.argv[2], *map(Path, sys.argv[3:]))
