"""What the commands and the API report: plain values, null where undefined."""

from typing import Any

from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.findings.results import (
    Agreed,
    AgreementFigures,
    Comparison,
    Estimate,
    Findings,
    more_labels_needed,
)
from annotator.models import Study
from annotator.queries.findings.variables import variable_names

GIVEN_VARIABLES = ("language", "time")


def agreement_headline(figures: AgreementFigures) -> dict[str, Any]:
    def values(scope: Agreed) -> dict[str, Any]:
        alpha = scope["alpha_nominal"]
        return {
            "alpha": alpha["value"],
            "alpha_masi": scope["alpha_masi"]["value"],
            "fleiss": scope["fleiss"]["value"],
            "raw": scope["raw"]["value"],
            "positive": scope["positive"]["value"],
            "alpha_interval": None if alpha["low"] is None else [alpha["low"], alpha["high"]],
            "items": scope["items"],
            "why_undefined": alpha["why_undefined"] or None,
        }

    scopes = {name: values(scope) for name, scope in figures["scopes"].items()}
    labels = {key: values(scope) for key, scope in figures["labels"].items()}
    return scopes.pop("overall") | scopes | {"labels": labels, "scales": figures["scales"]}


def check_variable(study: Study, by: str, *, is_estimated: bool) -> None:
    known = [*variable_names(study.project), *(() if is_estimated else GIVEN_VARIABLES)]
    if by and by not in known:
        raise Refusal(
            gettext_noop(
                "“%(name)s” is not a variable. An admin can release an imported column "
                "(--variable). The variables are: %(known)s."
            ),
            name=by,
            known=", ".join(known) or "–",
        )


def findings_headline(findings: Findings, by: str) -> dict[str, Any]:
    listed = findings["prevalence"]
    return {
        "posts": findings["posts"],
        "authors": findings["authors"],
        "labels": {one["key"]: {**one["posts"], "authors": one["authors"]} for one in listed},
        **_groups(findings["comparisons"], by),
        "links": findings["links"] and findings["links"]["together"],
    }


def estimate_headline(estimate: Estimate, by: str, margin: float) -> dict[str, Any]:
    return {
        "posts": estimate["posts"],
        "authors": estimate["authors"],
        "labels": {
            one["key"]: {**one["corrected"], "sample": one["sample"], "model": one["model"]}
            for one in estimate["labels"]
        },
        **_groups(estimate["comparisons"], by),
        "sampled": estimate["sampled"],
        "more_labels": more_labels_needed(estimate, margin),
    }


def _groups(comparisons: list[Comparison], by: str) -> dict[str, Any]:
    if not (chosen := next((one for one in comparisons if one["name"] == by), None)):
        return {"groups": {}}
    contrasts = chosen["contrasts"]
    return {
        "groups": {
            group["value"]: {
                one["key"]: one["shares"][at] for one in contrasts if one["shares"][at]
            }
            for at, group in enumerate(chosen["groups"])
        },
        "tests": {
            one["key"]: {"effect": one["effect"], "difference": one["difference"], "p": one["p"]}
            for one in contrasts
        },
        "left_out": chosen["left_out"],
    }
