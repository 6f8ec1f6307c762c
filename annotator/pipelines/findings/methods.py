"""The methods report. Every statement follows from the record of what was done."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from django.utils.translation import get_language
from django.utils.translation import gettext as _

import annotator
from annotator.domain.findings.results import AgreementFigures, ScaleAgreement
from annotator.formats.findings.sections import Cell, Row, Section, Table
from annotator.models import Split, Study
from annotator.models.studies.batches import Batch
from annotator.pipelines.findings.wording import SCOPES, count, decimal, percentage, table
from annotator.queries.findings.work_done import Counted, WorkDone

MOST_MODELS = 5


def methods(study: Study, figures: Counted) -> list[Section]:
    work = figures["work"]
    return [
        Section(
            "methods", _("Methods"), [" ".join(_material(study, work)), " ".join(_rating(work))]
        ),
        _agreement(study, figures),
        _final_labels(study, work),
        *_models(study),
    ]


def _material(study: Study, work: WorkDone) -> Iterator[str]:
    sizes = {
        "final": count(work["posts"][-1]),
        "corpus": count(work["corpus"]),
        "scheme": study.title,
    }
    yield (
        _("Of %(corpus)s authors’ timelines, %(final)s were labelled with the scheme “%(scheme)s”.")
        if study.is_timeline
        else _("Of %(corpus)s posts, %(final)s have final labels in the scheme “%(scheme)s”.")
    ) % sizes
    if work["set_aside"]:
        yield _("Another %(count)s were set aside.") % {"count": count(work["set_aside"])}
    drawn = {
        Batch.Method.RANDOM: _("%(count)s of the labelled posts were drawn at random."),
        Batch.Method.STRATIFIED: _(
            "%(count)s of the labelled posts were drawn at random, equally from each group."
        ),
        Batch.Method.SEARCH: _("%(count)s of the labelled posts were chosen by a search."),
        Batch.Method.DECLARED: _(
            "%(count)s of the labelled posts were declared a random sample when imported."
        ),
    }
    for method, sentence in drawn.items():
        if posts := work["drawn"].get(method):
            yield sentence % {"count": count(posts)}
    if work["steered"]:
        yield _("%(count)s were moved up the queue by a senior or a model.") % {
            "count": count(work["steered"])
        }
    if 0 < work["posts"][-1] < work["corpus"] and not any(work["drawn"].values()):
        yield _("The labelled posts are not known to be a random sample.")
    if work["versions"]:
        listed = ", ".join(f"v{number} (n = {count(posts)})" for number, posts in work["versions"])
        yield _("Versions of the guide behind the final labels: %(versions)s.") % {
            "versions": listed
        }
    yield _("The figures were computed with Pathways %(version)s.") % {
        "version": annotator.__version__
    }


def _rating(work: WorkDone) -> Iterator[str]:
    if here := work["here"]:
        numbers = {name: count(number) for name, number in here.items()}  # type: ignore[arg-type]
        yield (
            _(
                "In Pathways, %(raters)s raters gave %(answers)s answers, each without seeing another’s."
            )
            % numbers
        )
        if here["repeated"]:
            yield (
                _(
                    "%(repeated)s of those were on posts queued again, whose earlier labels the raters may have known."
                )
                % numbers
            )
        if here["with_suggestions"]:
            yield (
                _("A model’s suggestions were shown for %(with_suggestions)s of the answers.")
                % numbers
            )
        else:
            yield _("No rater was shown a model’s suggestions.")
    if imported := work["imported"]:
        yield _(
            "%(answers)s answers by %(raters)s raters were imported. Pathways cannot tell whether they worked independently."
        ) % {
            "answers": count(imported["answers"]),
            "raters": count(imported["raters"]),
        }
    for raters, posts in work["raters_per_post"]:
        if raters > 1:
            yield _("%(count)s final posts had %(raters)s raters.") % {
                "count": count(posts),
                "raters": raters,
            }
        else:
            yield _("%(count)s final posts had one rater.") % {"count": count(posts)}
    ways = {
        "agreed": _("%(count)s became final because their raters agreed."),
        "single": _("%(count)s became final on one rater’s answer."),
        "decided": _("%(count)s were decided by a senior."),
        "imported": _(
            "%(count)s came with final labels in an imported file; Pathways does not know how those were made."
        ),
    }
    for way, sentence in ways.items():
        if settled := work["ways"].get(way):
            yield sentence % {"count": count(settled)}


def _coefficient(figure: Mapping[str, Any]) -> Cell:
    bounds = figure["low"] is not None and f"[{decimal(figure['low'])}; {decimal(figure['high'])}]"
    return Cell(decimal(figure["value"]), bounds or "")


def _agreement(study: Study, figures: AgreementFigures) -> Section:
    scopes = figures["scopes"]
    if not scopes["overall"]["items"]:
        return Section(
            "agreement",
            _("Agreement"),
            [_("No post has two raters’ answers, so agreement was not measured.")],
        )
    columns: dict[Literal["alpha_nominal", "alpha_masi", "fleiss"], str] = {
        "alpha_nominal": "Krippendorff α",
        "alpha_masi": "α (MASI)",
        "fleiss": "Fleiss κ",
    }
    if not study.tree.multiple:
        del columns["alpha_masi"]
    rows = [
        Row(
            str(title),
            [
                Cell(count(scope["items"])),
                *(_coefficient(scope[column]) for column in columns),
                Cell(percentage(scope["raw"]["value"] or 0, 0)),
            ],
        )
        for name, title in SCOPES.items()
        if (scope := scopes.get(name)) and scope["items"]
    ]
    says = [
        _(
            "Agreement beyond chance: 1 is perfect and 0 is chance. By convention, 0.80 is reliable and 0.67 allows tentative conclusions."
        )
    ]
    if scopes["with_suggestions"]["items"]:
        says.append(
            _(
                "Raters who see the same suggestions tend to agree more, so the figure without suggestions is the better guide to the scheme’s reliability."
            )
        )
    return Section(
        "agreement",
        _("Agreement"),
        says,
        _(
            "Only raters’ first answers count. In brackets: 95 per cent intervals, from resampling posts."
        ),
        [
            table([_("Labels"), _("Posts"), *columns.values(), _("Raw")], rows),
            *scale_tables(study, figures["scales"]),
        ],
    )


def scale_tables(study: Study, scales: Mapping[str, ScaleAgreement]) -> list[Table]:
    rows = [
        Row(
            study.tree.name_of(key, get_language()),
            [
                Cell(count(one["units"])),
                Cell(decimal(one["alpha_ordinal"])),
                Cell(decimal(one["weighted_kappa"])),
                Cell(
                    decimal(one["icc"]),
                    f"[{'; '.join(map(decimal, one['icc_interval']))}]"
                    if one["icc_interval"]
                    else "",
                ),
                Cell(percentage(one["within_tolerance"] or 0, 0), f"± {scale.tolerance}"),
            ],
        )
        for key, scale in study.tree.scales.items()
        if (one := scales.get(key)) and one["units"]
    ]
    head = [_("Scale"), "n", _("Ordinal α"), _("Weighted κ"), "ICC(1,1)", _("Within the tolerance")]
    return [table(head, rows)] if rows else []


def _final_labels(study: Study, work: WorkDone) -> Section:
    totals = [(_("Sentences"), work["units"])] * (study.tree.level == "sentence") + [
        (_("Posts"), work["posts"])
    ]
    rows = [
        Row(
            study.tree.name_of(key, get_language()),
            [Cell(count(n)) for n in work["labels"][key]],
            key,
        )
        for key in study.tree.keys
        if key in work["labels"]
    ] + [Row(name, [Cell(count(n)) for n in numbers]) for name, numbers in totals]
    return Section(
        "splits",
        _("Final labels"),
        [
            _(
                "How often each label was given, in the parts of the data that train, tune and test a model."
            )
        ],
        tables=[table([_("Label"), *map(str, Split.labels), _("Total")], rows)],
    )


def _models(study: Study) -> Iterator[Section]:
    def measure(test: Mapping[str, Any], name: str) -> Cell:
        low, high = test.get(f"{name}_interval") or (None, None)
        return _coefficient({"value": test[name], "low": low, "high": high})

    tested = study.trained_models.filter(test__has_key="overall").order_by("-is_in_use", "-number")
    rows = [
        Row(
            str(model),
            [
                measure((model.test or {})["overall"], name)
                for name in ("precision", "recall", "f1")
            ],
        )
        for model in tested[:MOST_MODELS]
    ]
    if rows:
        yield Section(
            "models",
            _("Models"),
            [],
            _("In brackets: 95 per cent intervals, from resampling authors."),
            [table([_("Model"), _("Precision"), _("Recall"), "F1"], rows)],
        )
