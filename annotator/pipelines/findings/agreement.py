"""Counting a study's agreement, and how far suggestions lead its raters."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction

from annotator.domain.findings.agreement import Agreement, agreement, pair_agreements
from annotator.domain.findings.anchoring import Tally, anchoring, stands_out, tally
from annotator.domain.findings.confusion import confusions
from annotator.domain.findings.ratings import Answer, Ratings
from annotator.domain.findings.results import AgreementFigures, ScaleAgreement
from annotator.domain.pathways.chains import Chains, pair_choices
from annotator.domain.studies.schemes import SchemeTree
from annotator.models import Study
from annotator.queries.findings.first_answers import FirstAnswer, first_answers
from annotator.queries.findings.work_done import Counted, work_done
from annotator.queries.studies.schemes import key_history, versions

OVERALL = {"overall": None}
MOST_PERIODS = 12
MOST_CONFUSIONS = 150


def settled_agreement(study: Study) -> Counted:
    """Open items are left out, since a cell's sentences would show their raters' labels."""
    return {**agreement_figures(study, counts_open_items=False), "work": work_done(study)}


def agreement_figures(study: Study, *, counts_open_items: bool) -> AgreementFigures:
    with transaction.atomic():
        answers = list(first_answers(study, counts_open_items=counts_open_items))
    ratings = Ratings.of(
        Answer(one.item, one.rater, one.unit_count, one.choices, one.unseen) for one in answers
    )
    pairs, keys = ratings.pairs(), study.tree.keys
    children = {key for key in keys if "." in key}
    levels = {"parents": set(keys) - children, "children": children} if children else {}
    figures = {
        "scopes": agreement(pairs, OVERALL | levels)
        | _conditions(ratings, answers)
        | {"chains": _chains(answers)},
        "scales": _scales(study.tree, answers) if study.tree.scales else {},
        "labels": _by_label(study, ratings, answers),
        "pairs": list(pair_agreements(pairs, OVERALL)),
        "confusions": confusions(pairs)[:MOST_CONFUSIONS],
        "trend": _trend(study, ratings, answers),
        "anchoring": _anchoring(ratings, answers),
    }
    return _plain(figures)


def _overall(ratings: Ratings, among: Sequence[bool]) -> Agreement:
    return agreement(ratings.pairs(np.array(among, bool)), OVERALL)["overall"]


def _conditions(ratings: Ratings, answers: list[FirstAnswer]) -> dict[str, Agreement]:
    """Two answers count under a condition only if both were given under it."""
    given = [
        "imported"
        if one.is_imported
        else "with_suggestions"
        if one.saw_suggestions
        else "without_suggestions"
        for one in answers
    ]
    return {
        name: _overall(ratings, [condition == name for condition in given])
        for name in ("with_suggestions", "without_suggestions", "imported")
    }


def _chains(answers: list[FirstAnswer]) -> Agreement:
    """On whether two sentences belong to one chain."""
    by_item: dict[int, dict[int, Chains]] = defaultdict(dict)
    for answer in answers:
        if answer.chains is not None:
            by_item[answer.item][answer.rater] = answer.chains
    judged = []
    for item, chains in by_item.items():
        pairs, choices = pair_choices(*chains.values())
        judged += [
            Answer(item, rater, len(pairs), own) for rater, own in zip(chains, choices, strict=True)
        ]
    return _overall(Ratings.of(judged), [True] * len(judged))


def _scales(tree: SchemeTree, answers: list[FirstAnswer]) -> dict[str, ScaleAgreement]:
    from annotator.domain.findings.ordinal import scale_agreement  # Slow to load.

    ratings: dict[str, dict[tuple[int, int], list[int]]] = {
        key: defaultdict(list) for key in tree.scales
    }
    for answer in sorted(answers, key=lambda one: one.rater):
        for unit, key in answer.choices:
            if key in tree.points and unit not in answer.unseen:
                ratings[tree.by_key[key].parent][answer.item, unit].append(tree.points[key])
    return {key: scale_agreement(tree.scales[key], own.values()) for key, own in ratings.items()}


def _by_label(study: Study, ratings: Ratings, answers: list[FirstAnswer]) -> dict[str, Agreement]:
    """A label counts only among the answers whose raters had it to choose."""
    history = key_history(study)
    figures: dict[str, Agreement] = {}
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
