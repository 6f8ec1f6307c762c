"""The Word report, and the figures as files."""

import io
import zipfile
from collections.abc import Iterator

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.formats.findings.drawing import as_svg
from annotator.formats.findings.sections import Section
from annotator.formats.findings.word import word_report
from annotator.models import Study
from annotator.models.findings import Analysis
from annotator.pipelines.findings.methods import methods
from annotator.pipelines.findings.telling import Teller
from annotator.queries.findings.stamps import stamp_of

Kind = Analysis.Kind


def _results(study: Study, findings: Analysis) -> Iterator[Section]:
    teller = Teller(study, is_on_paper=True)
    yield from teller.findings(findings.figures)
    # An estimate of other posts than those that the report describes stays out.
    current = study.analyses.filter(kind=Kind.ESTIMATE, stamp=stamp_of(study, Kind.ESTIMATE))
    for estimate in current:
        yield from teller.estimate(estimate.figures)


def report_of(study: Study, findings: Analysis, agreement: Analysis) -> bytes:
    how, agreed, *appendix = methods(study, agreement.figures)
    return word_report(
        f"{study.project}: {_('Findings')}",
        f"{study.title} · {date_format(timezone.localdate(findings.counted_at))}",
        [how, agreed, *_results(study, findings), *appendix],
        get_language() or "en",
    )


def figures_of(study: Study, findings: Analysis) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for section in _results(study, findings):
            if section.figure:
                archive.writestr(f"{section.name}.svg", as_svg(section.figure))
    return output.getvalue()
