"""The `lsan` recipe: the label-specific attention network (Xiao et al. 2019).

The first paper starts from word2vec vectors. These come from the project's own co-occurrence
counts, factorised, which is what word2vec approximates (Levy and Goldberg 2014).
"""

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import nn

from inference.classifiers.classifier import Classifier
from inference.classifiers.decisions import probabilities, tuned_rule
from inference.classifiers.fitting import Schedule, WindowSet, fit
from inference.classifiers.network import ExportedNetwork
from inference.classifiers.task import Progress, Run
from inference.devices import best_device
from inference.encoders.export import export_graph

SCHEDULE = Schedule(epochs=15, batch_size=32, warmup_steps=20, patience=3)
WIDTH = 300
ATTENTION_WIDTH = 200
WINDOW_TOKENS = 256
CONTEXT_WORDS = 5


class LabelSpecificAttention(nn.Module):
    def __init__(self, vectors: np.ndarray, label_count: int) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.tensor(vectors), freeze=False)
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.self_attention = nn.Sequential(
            nn.Linear(2 * WIDTH, ATTENTION_WIDTH),
            nn.Tanh(),
            nn.Linear(ATTENTION_WIDTH, label_count),
        )
        self.label_vectors = nn.Linear(WIDTH, label_count, bias=False)
        self.gates = nn.ModuleList(nn.Linear(2 * WIDTH, 1) for _ in range(2))
        self.hidden = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.output = nn.Parameter(torch.randn(label_count, WIDTH) / WIDTH**0.5)
        self.bias = nn.Parameter(torch.zeros(label_count))

    def forward(
        self, ids: torch.Tensor, focus: torch.Tensor, mask: torch.Tensor | None = None
    ) -> torch.Tensor:
        states = self.lstm(self.dropout(self.words(ids)))[0]
        outside = (focus[..., None] - 1) * 1e4
        by_labels = self.label_vectors(states[..., :WIDTH] + states[..., WIDTH:])
        views = [
            (scores + outside).softmax(1).transpose(1, 2) @ states
            for scores in (self.self_attention(states), by_labels)
        ]
        first, second = (gate(view).sigmoid() for gate, view in zip(self.gates, views, strict=True))
        fused = (first * views[0] + second * views[1]) / (first + second)
        return (self.hidden(self.dropout(fused)) * self.output).sum(-1) + self.bias


def train(run: Run) -> Classifier:
    run.progress(Progress("reading", 0, 1))
    torch.manual_seed(run.seed)
    tokenizer = _tokenizer([example.text.text for example in run.training])
    training, validation = (
        WindowSet(part, tokenizer, WINDOW_TOKENS) for part in (run.training, run.validation)
    )
    vectors = _word_vectors(training, tokenizer.get_vocab_size(), run.seed)
    network = LabelSpecificAttention(vectors, len(run.task.keys)).to(best_device())
    groups = [{"params": network.parameters(), "lr": 1e-3}]
    logits = fit(run, network, groups, training, validation, SCHEDULE)
    rule = tuned_rule(run.task, run.training, run.validation, probabilities(run.task, logits))
    run.progress(Progress("finishing", 0, 1))
    member = ExportedNetwork(export_graph(network), tokenizer, WINDOW_TOKENS)
    return Classifier(run.task, [(1.0, member)], rule)


def _tokenizer(texts: list[str]) -> Tokenizer:
    """Words, or characters in Chinese. One that occurs once or twice might identify someone."""
    tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"\w+|\S"), "removed", invert=True)
    trainer = trainers.WordLevelTrainer(
        min_frequency=3, special_tokens=["[UNK]"], show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def _word_vectors(training: WindowSet, size: int, seed: int) -> np.ndarray:
    ids = np.concatenate([window.ids + [0] * CONTEXT_WORDS for window in training.windows])
    counts = sparse.csr_array((size, size))
    for gap in range(1, CONTEXT_WORDS + 1):
        near = (ids[gap:] > 0) * (ids[:-gap] > 0) / gap
        counts += sparse.csr_array((near, (ids[gap:], ids[:-gap])), shape=(size, size))
    pairs = (counts + counts.T).tocoo()
    totals = pairs.sum(axis=1) + 1e-9
    pairs.data = np.log(
        np.maximum(pairs.data * totals.sum() / totals[pairs.row] / totals[pairs.col], 1)
    )
    left, strengths, _ = randomized_svd(pairs.tocsr(), min(WIDTH, size), random_state=seed)
    vectors = np.pad(left * np.sqrt(strengths), [(0, 0), (0, WIDTH - len(strengths))])
    return (0.5 * vectors / max(vectors.std(), 1e-9)).astype(np.float32)
