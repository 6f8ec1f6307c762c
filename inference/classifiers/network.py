"""A trained neural network as it is saved and served: an int8 ONNX graph and a tokenizer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from inference.encoders.embeddings import VectorCache
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE, Runner
from inference.encoders.windows import Text
from inference.errors import BadModelFolder

WINDOW_SIZES = range(16, 513)


class ExportedNetwork:
    def __init__(
        self, graph: bytes, tokenizer: Tokenizer, window_size: int, *, reads_neighbours: bool = True
    ) -> None:
        self.graph = graph
        self.reads_neighbours = reads_neighbours
        self.runner = Runner(graph, tokenizer, window_size)

    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        """A label applies to a long text if it applies to any of its windows."""
        if not self.reads_neighbours:
            texts = [Text(text.text) for text in texts]
        return np.maximum.reduceat(*self.runner.run(texts))

    def save(self, folder: Path) -> dict[str, Any]:
        (folder / GRAPH_FILE).write_bytes(self.graph)
        self.runner.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
        return {
            "kind": "network",
            "window_size": self.runner.window_size,
            "reads_neighbours": self.reads_neighbours,
        }

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> ExportedNetwork:
        if entry["window_size"] not in WINDOW_SIZES:
            raise BadModelFolder("The model's window size is out of range.")
        graph = (folder / GRAPH_FILE).read_bytes()
        _check_graph(graph)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        size, reads_neighbours = int(entry["window_size"]), bool(entry["reads_neighbours"])
        return cls(graph, tokenizer, size, reads_neighbours=reads_neighbours)


def _check_graph(graph: bytes) -> None:
    """Allow straight-line arithmetic only: no loops, no extensions, no reading of other files."""
    import onnx

    model = onnx.load_model_from_string(graph)
    nodes = model.graph.node
    attributes = [attribute for node in nodes for attribute in node.attribute]
    tensors = [*model.graph.initializer, *(attribute.t for attribute in attributes)]
    if (
        model.functions
        or model.graph.sparse_initializer
        or any(node.domain for node in nodes)
        or any(tensor.external_data or tensor.data_location for tensor in tensors)
        or any(a.HasField("g") or a.HasField("sparse_tensor") for a in attributes)
        or any(a.graphs or a.tensors or a.sparse_tensors for a in attributes)
    ):
        raise BadModelFolder("The network has loops, extensions or links to other files.")
