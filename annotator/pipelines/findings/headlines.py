"""What the commands and the API report: plain values, null where undefined."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.findings.results import (
    Agreed,
    AgreementFigures,
    Comparison,
    Estimate,
    Findings,
    Interval,
    more_labels_needed,
)
from annotator.models import Study
from annotator.queries.findings.variables import variable_names

GIVEN_VARIABLES = ("language", "time")


class ScopeHeadline(TypedDict):
    alpha: float | None
    alpha_masi: float | None
    fleiss: float | None
    raw: float | None
    positive: float | None
    alpha_interval: list[float | None] | None
    items: int
    why_undefined: str | None


class Groups(TypedDict):
    groups: dict[str, dict[str, Interval | None]]
    tests: NotRequired[dict[str, Mapping[str, object]]]
    left_out: NotRequired[int]


class Headline(Groups):
    posts: int
    authors: int
    labels: dict[str, Mapping[str, object]]  # An interval, and the figures that go with it.
    links: NotRequired[dict[str, dict[str, int]] | None]
    sampled: NotRequired[int]
    more_labels: NotRequired[int]


def agreement_headline(figures: AgreementFigures) -> dict[str, Any]:
    def values(scope: Agreed) -> ScopeHeadline:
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
    overall = scopes.pop("overall")
    return {**overall, **scopes, "labels": labels, "scales": figures["scales"]}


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


def findings_headline(findings: Findings, by: str) -> Headline:
    listed = findings["prevalence"]
    return {
        "posts": findings["posts"],
        "authors": findings["authors"],
        "labels": {one["key"]: {**one["posts"], "authors": one["authors"]} for one in listed},
        **_groups(findings["comparisons"], by),
        "links": findings["links"]["together"] if findings["links"] else None,
    }


def estimate_headline(estimate: Estimate, by: str, margin: float) -> Headline:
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


def _groups(comparisons: list[Comparison], by: str) -> Groups:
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
