"""Proposing chains for labelled sentences, and learning them from a study's final posts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict

from annotator.domain.choices import Choice, keys_by_unit, root_of
from annotator.domain.pathways.chains import Chains
from annotator.domain.pathways.parts import Pathway
from annotator.formats.datasets.rows import PostRow
from annotator.models import Item, Prediction, Study, TrainedModel
from annotator.models.learning.embeddings import StoredVectors
from annotator.queries.learning import model_in_use
from inference.chains.fitting import Example, fit, share_right
from inference.chains.links import Post
from inference.chains.proposer import is_searched, proposer_in, shipped_proposer
from inference.encoders.embeddings import VectorCache

FEWEST_TO_LEARN_FROM = 20
MOST_TO_LEARN_FROM = 3000  # For each split.


class ChainFigures(TypedDict):
    posts: int  # Those learnt from.
    is_own: bool  # False if the shipped proposer did as well, and stays.
    test: float | None  # See `share_right`.


def _labelled(pathway: Pathway) -> tuple[Post, list[int]]:
    """The proposer's view of a post, and the unit of each of its sentences."""
    sentences = [one for one in pathway.sentences if one.keys]
    roots = ["".join(sorted(set(map(root_of, one.keys)) & set("abcd"))) for one in sentences]
    return Post([one.text for one in sentences], roots), [one.unit for one in sentences]


def proposed_chains(
    pathways: Sequence[Pathway], model: TrainedModel | None, cache: VectorCache | None = None
) -> list[Chains]:
    views = list(map(_labelled, pathways))
    proposals = proposer_in(model.folder if model else None).propose(
        [post for post, _ in views], cache
    )
    return [
        [[units[at] for at in chain] for chain in chains if chain]
        for (_, units), chains in zip(views, proposals, strict=True)
    ]


def add_chains(study: Study, items: Sequence[Item], predictions: Sequence[Prediction]) -> None:
    """Give each item's prediction the chains that go with its labels."""
    if not study.has_chains:
        return
    pathways = [
        Pathway.of(
            item.post.text,
            own.spans,
            keys_by_unit((Choice(*pair) for pair in own.suggestions), len(own.spans)),
        )
        for item, own in zip(items, predictions, strict=True)
    ]
    proposals = proposed_chains(pathways, model_in_use(study), StoredVectors(study.project_id))
    for prediction, chains in zip(predictions, proposals, strict=True):
        prediction.chains = chains


def learn_chains(study: Study, rows: Iterable[PostRow], folder: Path) -> ChainFigures | None:
    """Fit on a frozen dataset's training part, and keep the result if validation prefers it."""
    splits: dict[str, list[Example]] = {"train": [], "validation": [], "test": []}
    for row in rows:
        if (told := row.get("chains")) and len(splits[row["split"]]) < MOST_TO_LEARN_FROM:
            spans = [(unit["start"], unit["end"]) for unit in row["units"]]
            labels = [unit["labels"] for unit in row["units"]]
            post, units = _labelled(Pathway.of(row["text"], spans, labels))
            chains = [[at for at, unit in enumerate(units) if unit in own] for own in told]
            if is_searched(post):
                splits[row["split"]].append(Example(post, chains))
    training, validation, test = splits.values()
    if len(training) < FEWEST_TO_LEARN_FROM:
        return None
    if not validation:
        validation = training[::4]
        del training[::4]
    cache, shipped = StoredVectors(study.project_id), shipped_proposer()
    fitted = fit(shipped, training, cache)
    is_own = share_right(fitted, validation, cache) > share_right(shipped, validation, cache)
    if is_own:
        fitted.save(folder)
    figure = share_right(fitted if is_own else shipped, test, cache) if test else None
    return {"posts": len(training), "is_own": is_own, "test": figure}
