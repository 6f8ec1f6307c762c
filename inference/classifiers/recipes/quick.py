"""The `quick` recipe: linear heads that start from the starter, or else from the guide."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inference.classifiers.classifier import Classifier, Member
from inference.classifiers.decisions import FEWEST_FOR_TUNING, micro_f1, tuned_rule
from inference.classifiers.linear import Spread, beside_earlier, fit_heads
from inference.classifiers.starter import starter_heads, starter_rule
from inference.classifiers.task import Example, Progress, Run, Task, hold_out, texts_of
from inference.encoders.embeddings import MemoryCache, embed, sentence_encoder
from inference.encoders.folding import folded
from inference.encoders.windows import Text

SPREAD = Spread(embedding=2.5, ngrams=6.0, selectivity=0.5)
HELD_SHARE = 0.2
HALF_WEIGHT_AT = 200  # With this many of the project's examples, one from the guide counts half.


def train(run: Run) -> Classifier:
    """Keep whichever does best on validation: context or none, the trained heads or the starter."""
    whole = run = replace(run, cache=run.cache or MemoryCache())
    if not run.validation and len(run.training) * HELD_SHARE >= FEWEST_FOR_TUNING:
        training, validation = hold_out(run.training, HELD_SHARE)
        run = replace(run, training=training, validation=validation)
    can_compare = not run.task.starter and len(run.validation) >= FEWEST_FOR_TUNING
    has_context = can_compare and any(example.text.before for example in run.training)
    trials = [_tuned(run, reads_earlier=reads) for reads in {False, has_context}]
    if run.task.starter and run.validation:
        trials.append(without_training(run.task))
    best = max(trials, key=lambda classifier: _f1(classifier, run.validation, run))
    run.progress(Progress("finishing", 1, 1))
    if run is not whole and "reads_earlier" in best.details:
        # Fitting is so quick that the texts held out for these choices need not be lost.
        heads = fit_quick_heads(whole, reads_earlier=best.details["reads_earlier"])
        best = replace(best, members=[(1.0, heads)])
    return replace(best, details=best.details | {"encoder": sentence_encoder()})


def without_training(task: Task) -> Classifier:
    """The starter, taught by the guide any labels that the project has added."""
    heads = fit_quick_heads(Run(task, []))
    return Classifier(task, [(1.0, heads)], starter_rule(task), {"is_starter": True})


def _tuned(run: Run, *, reads_earlier: bool) -> Classifier:
    members = [(1.0, fit_quick_heads(run, reads_earlier=reads_earlier))]
    scores = Classifier(run.task, members).predict_proba(texts_of(run.validation), run.cache)
    rule = tuned_rule(run.task, run.training, run.validation, scores)
    return Classifier(run.task, members, rule, {"reads_earlier": reads_earlier})


def _f1(classifier: Classifier, examples: Sequence[Example], run: Run) -> float:
    present, known = run.task.truth(examples)
    chosen = classifier.decide(classifier.predict_proba(texts_of(examples), run.cache))
    return micro_f1(present, run.task.matrix(list(map(set, chosen))), known)


def fit_quick_heads(run: Run, *, reads_earlier: bool = False) -> Member:
    task, examples = run.task, [*run.training, *run.task.guide_examples()]
    borrowed = np.arange(len(examples)) >= len(run.training)
    weights = np.where(borrowed, HALF_WEIGHT_AT / (HALF_WEIGHT_AT + len(run.training)), 1)
    if task.multiple and run.training:
        weights[~borrowed] = _rarity_weights(task, run.training)

    def report(done: int, total: int) -> None:
        run.progress(Progress("embedding", done, total))

    if not task.starter:
        vectors = embed([example.text.text for example in examples], run.cache, report)
        if reads_earlier:
            vectors = beside_earlier(vectors, texts_of(examples), run.cache)
        run.progress(Progress("training", 0, 1))
        return fit_heads(task, examples, vectors, SPREAD, weights=weights, borrowed=borrowed).heads
    starter = starter_heads(task)
    if not examples:
        return starter
    vectors, start = starter.read(texts_of(examples), run.cache, report)
    run.progress(Progress("training", 0, 1))
    examples = [example._replace(text=Text(folded(example.text.text))) for example in examples]
    fit = fit_heads(
        task, examples, vectors, SPREAD, weights=weights, borrowed=borrowed, start=start
    )
    return replace(starter, own=fit.heads, trust=fit.trust.tolist())


def _rarity_weights(task: Task, examples: Sequence[Example]) -> np.ndarray:
    """Weigh a text by its rarest label, "no label" being one. The weights average 1."""
    present = task.truth(examples)[0]
    present = np.column_stack([present, ~present.any(axis=1)])
    weights = (present / np.sqrt(np.maximum(present.sum(axis=0), 1))).max(axis=1)
    return weights / weights.mean()
