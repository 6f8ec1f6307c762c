"""Counting a study's agreement, and how far suggestions lead its raters."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotator.actions.findings.agreement import request_recount
from annotator.domain.findings.agreement import agreement, pair_agreements
from annotator.domain.findings.anchoring import Tally, anchoring, stands_out, tally
from annotator.domain.findings.confusion import confusions
from annotator.domain.findings.ratings import Answer, Ratings
from annotator.models import Job, Study
from annotator.models.findings import Analysis
from annotator.pipelines.operations.running import Run
from annotator.queries.findings.first_answers import FirstAnswer, first_answers, work_stamp
from annotator.queries.findings.progress import corpus_figures
from annotator.queries.studies.schemes import key_history, versions

OVERALL = {"overall": None}
COUNTED_AT_ONCE = 3000  # Answers, or final posts.
MOST_PERIODS = 12
MOST_CONFUSIONS = 150


def current_count(study: Study) -> tuple[Analysis | None, Job | None]:
    """Return the last count, and the job that is renewing it. A small study is counted at once."""
    count = Analysis.objects.filter(study=study, kind="agreement").first()
    if count and count.stamp == work_stamp(study):
        return count, None
    work = (study.assignments.filter(rater__isnull=False), study.items.filter(state="final"))
    if any(rows[COUNTED_AT_ONCE:].exists() for rows in work):
        return count, request_recount(study)
    return store_count(study), None


def recount(run: Run) -> dict[str, Any]:
    store_count(run.study)
    return {}


def store_count(study: Study) -> Analysis:
    """Open items are left out, since a cell's sentences would show their raters' labels."""
    stamp = work_stamp(study)
    figures = agreement_figures(study, counts_open_items=False) | {"corpus": corpus_figures(study)}
    count = Analysis(
        study=study, kind="agreement", figures=figures, stamp=stamp, counted_at=timezone.now()
    )
    fields = ["figures", "stamp", "counted_at"]
    Analysis.objects.bulk_create(
        [count], update_conflicts=True, unique_fields=["study", "kind"], update_fields=fields
    )
    return count


def agreement_figures(study: Study, *, counts_open_items: bool) -> dict[str, Any]:
    with transaction.atomic():
        answers = list(first_answers(study, counts_open_items=counts_open_items))
    ratings = Ratings.of(
        Answer(one.item, one.rater, one.unit_count, one.choices) for one in answers
    )
    pairs, keys = ratings.pairs(), study.tree.keys
    children = {key for key in keys if "." in key}
    levels = {"parents": set(keys) - children, "children": children} if children else {}
    figures = {
        "scopes": agreement(pairs, OVERALL | levels),
        "labels": _by_label(study, ratings, answers),
        "pairs": list(pair_agreements(pairs, OVERALL)),
        "confusions": confusions(pairs)[:MOST_CONFUSIONS],
        "trend": _trend(study, ratings, answers),
        "anchoring": _anchoring(ratings, answers),
    }
    return _plain(figures)


def _overall(ratings: Ratings, among: Sequence[bool]) -> Any:
    return agreement(ratings.pairs(np.array(among, bool)), OVERALL)["overall"]


def _by_label(study: Study, ratings: Ratings, answers: list[FirstAnswer]) -> dict[str, Any]:
    """A label counts only among the answers whose raters had it to choose."""
    history = key_history(study)
    figures: dict[str, Any] = {}
    keys_by_ignorance = defaultdict(list)
    for key in study.tree.keys:
        keys_by_ignorance[frozenset(pk for pk in history if key in history[pk].unknown)].append(key)
    for ignorant, keys in keys_by_ignorance.items():
        among = np.array([answer.scheme not in ignorant for answer in answers], bool)
        figures |= agreement(ratings.pairs(among), {key: {key} for key in keys})
    return figures


def _trend(study: Study, ratings: Ratings, answers: list[FirstAnswer]) -> dict[str, Any]:
    """An item belongs to the week, and to the guide's version, of its last answer."""
    numbers = dict(versions(study).values_list("pk", "version"))
    last = {
        answer.item: answer
        for answer in sorted(answers, key=lambda one: (one.day, numbers[one.scheme]))
    }
    trend = {}
    for name, period_of in {
        "weeks": lambda answer: str(answer.day - timedelta(days=answer.day.weekday())),
        "versions": lambda answer: numbers[answer.scheme],
    }.items():
        of_item: dict[int, Any] = {item: period_of(answer) for item, answer in last.items()}
        periods = [of_item[answer.item] for answer in answers]
        trend[name] = [
            {"period": period, "figures": _overall(ratings, [each == period for each in periods])}
            for period in sorted(set(periods))[-MOST_PERIODS:]
        ]
    return trend


def _anchoring(ratings: Ratings, answers: list[FirstAnswer]) -> dict[str, Any]:
    shown: dict[int, list[Tally]] = defaultdict(list)
    held_back: list[Tally] = []
    for answer in answers:
        if answer.suggested is not None:
            one = tally(
                answer.item,
                answer.seconds,
                answer.unit_count,
                answer.choices,
                answer.suggested,
                answer.final,
            )
            (held_back if answer.is_held_back else shown[answer.rater]).append(one)
    raters = []
    for rater, own in shown.items():
        figures, others = (
            anchoring(own),
            [one for other in shown if other != rater for one in shown[other]],
        )
        raters.append(
            {"rater": rater, "figures": figures, "stands_out": stands_out(figures, others)}
        )
    conditions = [
        {
            "is_held_back": is_held_back,
            "figures": anchoring(tallies),
            "agreement": _overall(
                ratings,
                [one.suggested is not None and one.is_held_back == is_held_back for one in answers],
            ),
        }
        for is_held_back, tallies in (
            (False, [one for own in shown.values() for one in own]),
            (True, held_back),
        )
    ]
    return {"conditions": conditions, "raters": raters}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(entry) for name, entry in value.items()}
    return [_plain(entry) for entry in value] if isinstance(value, list | tuple) else value


def headline_figures(figures: dict[str, Any]) -> dict[str, Any]:
    """What the command and the API report: plain values, null where undefined."""

    def values(scope: dict[str, Any]) -> dict[str, Any]:
        names = {
            "alpha": "alpha_nominal",
            "alpha_masi": "alpha_masi",
            "fleiss": "fleiss",
            "raw": "raw",
            "positive": "positive",
        }
        alpha = scope["alpha_nominal"]
        return {name: scope[field]["value"] for name, field in names.items()} | {
            "alpha_interval": None if alpha["low"] is None else [alpha["low"], alpha["high"]],
            "items": scope["items"],
            "why_undefined": alpha["why_undefined"] or None,
        }

    scopes = {name: values(scope) for name, scope in figures["scopes"].items()}
    return (
        scopes.pop("overall")
        | scopes
        | {"labels": {key: values(scope) for key, scope in figures["labels"].items()}}
    )
