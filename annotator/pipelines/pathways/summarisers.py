"""Choosing a summariser, and measuring one against signed or imported summaries."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from annotator.domain.posts.languages import language_of
from annotator.formats.datasets.rows import PostRow
from annotator.formats.datasets.writers.training_sets import summary_pairs
from annotator.models import Study, TrainedModel, User
from annotator.pipelines.llm.asking import Asker
from annotator.queries.learning import model_in_use
from annotator.queries.llm import SUMMARY_PROMPT, current_prompt
from inference.language_models.summarising import ChatSummariser
from inference.sentences import sentences_of
from inference.summaries.extractive import ExtractiveSummariser
from inference.summaries.faithfulness.omissions import completed
from inference.summaries.interface import Draft, Passage, Summariser, join_sentences


def passage_of(text: str) -> Passage:
    return Passage(sentences_of(text), language_of(text))


def text_of(draft: Draft, language: str) -> str:
    return join_sentences([statement.text for statement in draft.statements], language)


def whole_drafts(summariser: Summariser, passages: Sequence[Passage]) -> list[Draft]:
    """Whatever writes them, no draft leaves out a flagged sentence or a subtype."""
    return list(map(completed, summariser.summarise(passages), passages, strict=True))


@lru_cache(maxsize=1)
def local_summariser(folder: Path) -> Summariser:
    from inference.summaries.seq2seq import Seq2SeqSummariser

    return Seq2SeqSummariser(str(folder), sentences_of)


def summariser_for(study: Study, kind: str, actor: User | None) -> Summariser:
    if kind == Study.Summariser.LLM:
        return ChatSummariser(
            Asker(study, actor).ask_all, current_prompt(study, SUMMARY_PROMPT).text
        )
    if kind == Study.Summariser.LOCAL and (
        model := model_in_use(study, TrainedModel.Purpose.SUMMARIES)
    ):
        return local_summariser(model.folder)
    return ExtractiveSummariser()


def summariser_of(study: Study | None) -> Summariser:
    return summariser_for(study, study.summariser, None) if study else ExtractiveSummariser()


def summary_examples(rows: Iterable[PostRow]) -> list[tuple[Passage, str]]:
    return [(passage_of(text), summary) for row in rows for text, summary in summary_pairs(row)]


def summary_figures(
    summariser: Summariser, examples: Sequence[tuple[Passage, str]]
) -> dict[str, float]:
    from inference.summaries.metrics import overlap_figures

    passages, references = zip(*examples, strict=True)
    drafts = summariser.summarise(passages)
    texts = [
        text_of(draft, passage.language) for draft, passage in zip(drafts, passages, strict=True)
    ]
    counts = {"texts": len(texts), "failures": sum(bool(draft.failure) for draft in drafts)}
    return overlap_figures(texts, references) | counts
