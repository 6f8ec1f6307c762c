"""A project's endpoint, a study's prompts, and what a run would cost."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal, RefusalDocument
from annotator.domain.llm import Trouble
from annotator.domain.studies.schemes import Label, in_language
from annotator.models import Endpoint, Item, Prediction, Prompt, Study
from annotator.models.privacy.encryption import decrypt
from inference.language_models import summarising
from inference.language_models.attempts import Connection
from inference.language_models.labelling import STRATEGIES
from inference.language_models.replies import Quirk

SUMMARY_PROMPT = "summary"
WORDINGS = {name: strategy.wording for name, strategy in STRATEGIES.items()}
WORDINGS[SUMMARY_PROMPT] = summarising.WORDING
EXAMPLES_PER_LABEL = 2
NEAREST_EXAMPLES = 10
# Rough, and on the high side for every tokenizer that we know.
BYTES_PER_TOKEN = 3
FIXED_TOKENS = 200
TOKENS_PER_SENTENCE = 50
USUAL_THINKING_TOKENS = 1500
UNSETTLED = (Item.State.OPEN, Item.State.DISPUTED)


class Estimate(NamedTuple):
    calls: int
    tokens: int
    cost: float


class LlmState(NamedTuple):
    endpoint: Endpoint
    failures: dict[str, int]  # Posts left without suggestions, by cause.

    @property
    def trouble(self) -> RefusalDocument | None:
        """As the `refusal` filter takes it."""
        cause = self.endpoint.trouble
        return Trouble(cause, self.endpoint.host).as_document() if cause else None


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


def connection_of(endpoint: Endpoint) -> Connection:
    key = decrypt(endpoint.key) if endpoint.key else ""
    return Connection(endpoint.base_url, endpoint.model, key, endpoint.parameters)


def failed_suggestions(study: Study) -> QuerySet[Prediction]:
    unsettled = Prediction.objects.filter(item__study=study, item__state__in=UNSETTLED)
    return unsettled.exclude(failure="")


def llm_state(study: Study) -> LlmState | None:
    """For `llm/_state.html`."""
    if not (endpoint := endpoint_of(study)):
        return None
    failed = failed_suggestions(study) if study.llm_strategy else Prediction.objects.none()
    counts = failed.values_list("failure").annotate(posts=Count("*")).order_by("-posts")
    return LlmState(endpoint, dict(counts))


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
    endpoint = allowed_endpoint(study)
    thinking = USUAL_THINKING_TOKENS * (Quirk.THINKS in endpoint.quirks)
    tokens_out = calls * (sentences * TOKENS_PER_SENTENCE + thinking)
    return Estimate(calls, round(tokens_in + tokens_out), endpoint.cost(tokens_in, tokens_out))
