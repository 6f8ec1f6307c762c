"""The one way that a text is screened for risk: for the job, the command, the API and pages."""

from collections.abc import Iterable, Iterator
from itertools import batched
from uuid import UUID

from annotator.domain.triage.assessment import Assessment, distinct
from annotator.domain.triage.phrases import risk_phrases
from annotator.models.triage import ProjectScreen
from annotator.pipelines.explaining import explained
from inference.screen import Sensitivity, shipped_screen
from inference.sentences import sentence_spans

BATCH = 64


def assess(texts: Iterable[str], project_id: UUID | None = None) -> Iterator[Assessment]:
    """With the project's screen and setting, or else the shipped ones. Nothing is kept.

    Give it unmasked texts: a wrong mask could hide the very words, and masking may be unavailable.
    """
    chosen = ProjectScreen.of(project_id) if project_id else ProjectScreen()
    adjustment = bytes(chosen.adjustment) if chosen.adjustment else None
    for batch in batched(texts, BATCH):
        cuts = list(map(sentence_spans, batch))
        posts = [[text[a:b] for a, b in spans] for text, spans in zip(batch, cuts, strict=True)]
        with explained():
            screen = shipped_screen().with_adjustment(adjustment)
            verdicts = screen.judge(posts, None, Sensitivity(chosen.sensitivity))
        for text, spans, verdict in zip(batch, cuts, verdicts, strict=True):
            phrases = risk_phrases(text)
            yield Assessment(
                verdict.score,
                ["model"] * verdict.flagged + list(phrases.reasons),
                distinct(*(spans[at] for at in verdict.sentences), *phrases.spans),
                verdict.kinds,
                verdict.recency.value,
            )
