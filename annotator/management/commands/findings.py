from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils import translation

from annotator.actions.findings.analyses import ESTIMATE, check_estimable, note_download
from annotator.actions.operations.jobs import create_job
from annotator.domain.errors import Refusal
from annotator.domain.findings.results import USUAL_MARGIN
from annotator.formats.datasets.writing import check_destination, replacing
from annotator.management.base import PathwaysCommand
from annotator.models import Study
from annotator.models.findings import Analysis
from annotator.pipelines.findings.analyses import renew
from annotator.pipelines.findings.headlines import (
    Headline,
    check_variable,
    estimate_headline,
    findings_headline,
)
from annotator.queries.studies.studies import existing_study

Kind = Analysis.Kind
LANGUAGES = {code[:2]: code for code, _ in settings.LANGUAGES}
TABLES = {".zip": Kind.CSV, ".xlsx": Kind.EXCEL, ".sav": Kind.SPSS}


class Command(PathwaysCommand):
    help = "Report how common each label is among the final posts, or in the whole corpus."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        parser.add_argument("--by", default="", metavar="VARIABLE", help="or language, or time")
        parser.add_argument(
            "--estimate",
            action="store_true",
            help="for all posts, from a random sample and a model",
        )
        parser.add_argument(
            "--margin",
            type=float,
            default=USUAL_MARGIN,
            help="the precision wanted: 0.03 is ± 3 points",
        )
        parser.add_argument("--output", type=Path, help="the Word report")
        parser.add_argument("--figures", type=Path, help="a .zip of SVG files")
        parser.add_argument(
            "--table", type=Path, help="the wide table: .xlsx, .sav, or .zip for CSV"
        )
        parser.add_argument("--language", type=str.lower, choices=LANGUAGES, default="en")
        self.add_json_argument(parser)

    def handle(self, *args: Any, by: str, estimate: bool, margin: float, **given: Any) -> None:
        study = existing_study(given["project"], given["scheme"])
        check_variable(study, by, is_estimated=estimate)
        paths = {name: given[name] for name in ("output", "figures", "table") if given[name]}
        for path in paths.values():
            check_destination(path)
        if "table" in paths and paths["table"].suffix.lower() not in TABLES:
            raise Refusal("--table must end in .xlsx, .sav, or .zip for CSV with its codebook.")
        if not 0 < margin < 1:
            raise Refusal("--margin must be between 0 and 1.")
        self.screen(study)
        if estimate:
            check_estimable(study)
            self.run_here(create_job(ESTIMATE, study))
        findings = renew(study, Kind.FINDINGS)
        result = (
            estimate_headline(study.analyses.get(kind=Kind.ESTIMATE).figures, by, margin)
            if estimate
            else findings_headline(findings.figures, by)
        )
        for name, path in paths.items():
            with translation.override(LANGUAGES[given["language"]]), replacing(path) as draft:
                draft.write_bytes(_content(study, findings, name, path))
            note_download(study, path.suffix.lstrip(".")[:5], actor=None)
        self.report({**result}, _in_words(result), as_json=given["json"])


def _content(study: Study, findings: Analysis, name: str, path: Path) -> bytes:
    if name == "table":
        return bytes(renew(study, TABLES[path.suffix.lower()]).content or b"")
    from annotator.pipelines.findings.reporting import figures_of, report_of  # Slow to load.

    if name == "figures":
        return figures_of(study, findings)
    return report_of(study, findings, renew(study, Kind.AGREEMENT))


def _in_words(result: Headline) -> str:
    kind = "posts, estimated from {sampled}," if "sampled" in result else "final posts"
    lines = [f"{{posts}} {kind} by {{authors}} authors.".format(**result)]
    parts: list[tuple[str, Any]] = [("", result["labels"]), *result["groups"].items()]
    for group, labels in parts:
        lines += [f"\n{group}"] * bool(group)
        lines += [
            "  {share:6.1%} [{low:5.1%}; {high:5.1%}]  ".format(**share) + key
            for key, share in labels.items()
        ]
    if result.get("more_labels"):
        lines.append("About {more_labels} more labels would reach the margin.".format(**result))
    return "\n".join(lines)
