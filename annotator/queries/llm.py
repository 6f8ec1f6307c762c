"""A project's endpoint, a study's prompts, and what a run would cost."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import Label, in_language
from annotator.models import Endpoint, Item, Prompt, Study
from inference.language_models import summarising
from inference.language_models.labelling import STRATEGIES

SUMMARY_PROMPT = "summary"
WORDINGS = {name: strategy.wording for name, strategy in STRATEGIES.items()}
WORDINGS[SUMMARY_PROMPT] = summarising.WORDING
EXAMPLES_PER_LABEL = 2
NEAREST_EXAMPLES = 10
# Rough, and on the high side for every tokenizer that we know.
BYTES_PER_TOKEN = 3
FIXED_TOKENS = 200
TOKENS_PER_SENTENCE = 50


class Estimate(NamedTuple):
    calls: int
    tokens: int
    cost: float


def total(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(sum, zip(*estimates, strict=True)))


def endpoint_of(study: Study) -> Endpoint | None:
    return Endpoint.objects.filter(project=study.project_id).first()


def allowed_endpoint(study: Study) -> Endpoint:
    if endpoint := endpoint_of(study):
        return endpoint
    raise Refusal(
        gettext_noop("No language model is allowed for this project. An admin can allow one.")
    )


def current_prompt(study: Study, strategy: str) -> Prompt:
    edited = study.prompts.filter(strategy=strategy).order_by("version").last()
    return edited or Prompt(strategy=strategy, version=0, text=WORDINGS[strategy])


def guide_lines(study: Study, strategy: str, language: str) -> dict[str, str]:
    def line(label: Label) -> str:
        name = in_language(label.name, language)
        if not STRATEGIES[strategy].has_definitions:
            return name
        cases = " ".join(f"“{text}”" for text in in_language(label.examples, language)[:2])
        return f"{name}. {in_language(label.definition, language)} {cases}".strip()

    return {label.key: line(label) for label in study.tree.labels}


def estimate(
    study: Study,
    items: QuerySet[Item],
    strategy: str,
    *,
    calls: int,
    per_label: int = EXAMPLES_PER_LABEL,
) -> Estimate:
    """Guess the cost of that many calls on posts like these."""
    sample = list(items.values_list("post__text", "spans", "post__language")[:200])
    if not sample:
        return Estimate(0, 0, 0)
    post = sum(len(text.encode()) for text, _, _ in sample) / len(sample) / BYTES_PER_TOKEN
    sentences = sum(len(spans) for _, spans, _ in sample) / len(sample)
    labelling = STRATEGIES.get(strategy)  # None for summaries.
    guide = "".join(guide_lines(study, strategy, sample[0][2]).values()) if labelling else ""
    shown = {"random": per_label * len(study.tree.keys), "nearest": NEAREST_EXAMPLES}
    examples = shown.get(labelling.examples if labelling else "", 0) * (
        post / sentences + TOKENS_PER_SENTENCE
    )
    prompt = len((guide + current_prompt(study, strategy).text).encode()) / BYTES_PER_TOKEN
    tokens_in = calls * (FIXED_TOKENS + prompt + examples + post + 10 * sentences)
    tokens_out = calls * sentences * TOKENS_PER_SENTENCE
    return Estimate(
        calls, round(tokens_in + tokens_out), allowed_endpoint(study).cost(tokens_in, tokens_out)
    )
