"""Running an exported network with ONNX Runtime. Imports neither torch nor transformers."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from joblib import cpu_count
from tokenizers import Tokenizer

from inference.encoders.windows import Text, Window, cut_windows

GRAPH_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"
MOST_THREADS = 16


class Runner:
    """A graph from one window's `ids` and `focus` to one vector, and the tokenizer that feeds it.

    Windows run one at a time, a thread to a core. Nothing is padded, and as int8 scales are
    taken per call, a text's result never depends on the texts that came with it.
    """

    def __init__(self, graph: bytes | Path, tokenizer: Tokenizer, window_size: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # Every length would get a plan of its own.
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.tokenizer = tokenizer
        self.window_size = window_size
        self.inputs = [entry.name for entry in self.session.get_inputs()]

    def run(self, texts: Sequence[Text]) -> tuple[np.ndarray, np.ndarray]:
        """Return a row for each window, and the row at which each text's windows start."""
        windows = cut_windows(self.tokenizer, texts, self.window_size)
        return np.stack(self.run_windows(windows)), first_windows(windows)

    def run_windows(self, windows: Sequence[Window]) -> list[np.ndarray]:
        with ThreadPoolExecutor(min(cpu_count(), MOST_THREADS)) as pool:
            return list(pool.map(self._run_window, windows))

    def _run_window(self, window: Window) -> np.ndarray:
        feed = {name: np.array([getattr(window, name)], np.int64) for name in self.inputs}
        return self.session.run(None, feed)[0][0]


def first_windows(windows: Sequence[Window]) -> np.ndarray:
    return np.unique([window.owner for window in windows], return_index=True)[1]
