"""Pre-annotation: the study's model, or its language model, scores the open items."""

from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any, NotRequired, TypedDict

from django.db.models import F, Q, QuerySet

from annotator.actions.learning.suggestions import request_suggestions
from annotator.models import Item, Prediction, Study
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.explaining import NoEncoder, explained
from annotator.pipelines.learning.classifying import (
    STARTER,
    classifier_of,
    score_posts,
    task_for,
    turns_before,
)
from annotator.pipelines.learning.ordering import order_queue
from annotator.pipelines.llm.asking import Asker
from annotator.pipelines.llm.prompting import Prompter
from annotator.pipelines.operations.running import JobStopped, Run
from annotator.pipelines.pathways.chaining import add_chains
from annotator.pipelines.triage.timelines import follow_timelines
from annotator.queries.learning import model_in_use
from annotator.queries.llm import current_prompt

Problem = Study.SuggestionProblem
Predictor = Callable[[Sequence[Item]], list[Prediction]]

FIRST_BATCH = 8  # Small, so that the first raters do not wait.
BATCH = 64


class Suggested(TypedDict):
    suggested: int
    failed: NotRequired[int]


def suggest(run: Run) -> Suggested:
    problem = ""
    try:
        if run.study.is_timeline:
            return _follow_all(run)
        with explained():
            source, predictor = _predictor(run)
            if not predictor:
                problem = Problem.NO_MODEL
                return {"suggested": 0}
            Study.objects.filter(pk=run.study.pk).update(suggestion_problem="")
            return _suggest_all(run, source, predictor)
    except JobStopped:
        raise
    except Exception as error:
        problem = Problem.NO_ENCODER if isinstance(error, NoEncoder) else Problem.FAILED
        raise
    finally:
        Study.objects.filter(pk=run.study.pk).update(suggestion_problem=problem)


def _lacking(study: Study, source: str) -> QuerySet[Item]:
    unsettled = study.items.filter(state__in=[Item.State.OPEN, Item.State.DISPUTED])
    return unsettled.filter(
        ~Q(prediction__source=source) | Q(prediction=None) | ~Q(prediction__spans=F("spans"))
    )


def _follow_all(run: Run) -> Suggested:
    """Alarms are raised whether or not raters see suggestions. An empty source means new messages."""
    study, model = run.study, model_in_use(run.study)
    due = _lacking(study, model.source if model else STARTER) | study.items.filter(
        prediction__source=""
    )
    ids = list(due.order_by("pk").values_list("pk", flat=True))
    for number, batch in enumerate(batched(ids, FIRST_BATCH)):
        run.progress(number * FIRST_BATCH, len(ids))
        follow_timelines(run, list(Item.objects.filter(pk__in=batch).select_related("post")))
    return {"suggested": len(ids)}


def _suggest_all(run: Run, source: str, predictor: Predictor) -> Suggested:
    study = run.study
    ids = list(_lacking(study, source).order_by("-priority", "pk").values_list("pk", flat=True))
    done, failed = 0, 0
    while done < len(ids):
        run.progress(done, len(ids))
        batch = ids[done : done + (BATCH if done else FIRST_BATCH)]
        items = Item.objects.filter(pk__in=batch).select_related("post").defer("post__original")
        predictions = predictor(list(items))
        add_chains(study, list(items), predictions)
        with run.writing():
            Prediction.objects.bulk_create(
                predictions,
                update_conflicts=True,
                unique_fields=["item"],
                update_fields=[
                    "source",
                    "spans",
                    "suggestions",
                    "scores",
                    "reasons",
                    "failure",
                    "chains",
                ],
            )
        done += len(batch)
        failed += sum(bool(prediction.failure) for prediction in predictions)
        if done < len(ids) and _should_give_way(run, source):
            request_suggestions(study)
            break
    else:
        run.progress(done, done)
        if study.orders_queue and not study.llm_strategy:
            order_queue(study, source)
    return {"suggested": done - failed, "failed": failed}


def _should_give_way(run: Run, source: str) -> bool:
    """A long backlog must hold up neither other studies nor a newly chosen model."""
    job = run.job
    has_had_a_turn = job.done >= 4 * BATCH
    return (has_had_a_turn and run.is_holding_others_up()) or _source(
        Study.objects.get(pk=job.study_id)
    ) != source


def _source(study: Study) -> str:
    if not study.shows_suggestions:
        return ""
    if study.llm_strategy:
        return f"llm:{study.llm_strategy}:{current_prompt(study, study.llm_strategy).version}"
    if model := model_in_use(study):
        return model.source
    # What a guide teaches changes with each version of it.
    return f"guide:{study.scheme.version}" if task_for(study.tree).descriptions else STARTER


def _predictor(run: Run) -> tuple[str, Predictor | None]:
    study, source = run.study, _source(run.study)
    if not source:
        return source, None
    if study.llm_strategy:
        return source, _by_language_model(run, source)
    classifier = classifier_of(model_in_use(study), study.tree)
    if not classifier:
        return source, None

    def predict(items: Sequence[Item]) -> list[Prediction]:
        earlier = turns_before([item.pk for item in items if item.post.conversation])
        scored = score_posts(
            classifier,
            study.tree,
            [item.sentences for item in items],
            StoredVectors(study.project_id),
            [earlier.get(item.pk, "") for item in items],
        )
        return [
            _prediction(
                item,
                source,
                [unit.labels for unit in units],
                scores=[_likely(unit.scores) for unit in units],
            )
            for item, units in zip(items, scored, strict=True)
        ]

    return source, predict


def _by_language_model(run: Run, source: str) -> Predictor:
    asker, prompter = (
        Asker(run.study, run.job.created_by),
        Prompter(run.study, run.study.llm_strategy),
    )

    def predict(items: Sequence[Item]) -> list[Prediction]:
        answers = asker.ask_all(
            [prompter.request(item.sentences, item.post.language) for item in items]
        )
        return [
            _prediction(item, source, [], failure=answer)
            if isinstance(answer, str)
            else _prediction(
                item,
                source,
                [unit.keys for unit in answer],
                reasons=[unit.reason for unit in answer],
            )
            for item, answer in zip(items, answers, strict=True)
        ]

    return predict


def _prediction(item: Item, source: str, labels: list[list[str]], **more: Any) -> Prediction:
    suggestions = [[unit, key] for unit, keys in enumerate(labels) for key in keys]
    return Prediction(item=item, source=source, spans=item.spans, suggestions=suggestions, **more)


def _likely(scores: dict[str, float]) -> dict[str, float]:
    return {key: round(score, 2) for key, score in scores.items() if score >= 0.02}
