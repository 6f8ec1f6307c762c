"""Asking for datasets and their files."""

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.formats.datasets.writing import check_format
from annotator.models import Dataset, ExportFile, Job, Study, User

EXPORT = JobKind("datasets.export", gettext_noop("Exporting a dataset"))
COMPARE = JobKind("datasets.compare", gettext_noop("Comparing datasets"))


def why_empty(study: Study) -> Refusal:
    return Refusal(
        gettext_noop(
            "0 of %(posts)s posts are final. A post becomes final when its raters agree "
            "or a senior decides it."
        ),
        posts=study.items.count(),
    )


@transaction.atomic
def request_export(
    study: Study,
    format: str,
    *,
    dataset: Dataset | None = None,
    name: str = "",
    is_final_only: bool = True,
    with_raters: bool = False,
    actor: User,
) -> Job:
    """Export a dataset that exists, or else freeze one first."""
    require(actor, study.project_id, Right.MANAGE)
    is_final_only = dataset.is_final_only if dataset else is_final_only
    check_format(format, is_final_only=is_final_only, with_raters=with_raters)
    wanted = study.items.filter(final__isnull=False) if is_final_only else study.items.all()
    if not dataset and not wanted.exists():
        raise why_empty(study)
    source = (
        {"dataset_id": str(dataset.pk)}
        if dataset
        else {"name": name, "is_final_only": is_final_only}
    )
    return enqueue(EXPORT, study, actor=actor, format=format, with_raters=with_raters, **source)


def request_comparison(old: Dataset, new: Dataset, *, actor: User) -> Job:
    require(actor, new.study.project_id, Right.MANAGE)
    return enqueue(COMPARE, new.study, actor=actor, old_id=str(old.pk), new_id=str(new.pk))


def note_download(file: ExportFile, *, actor: User) -> None:
    project_id = file.dataset.study.project_id
    require(actor, project_id, Right.MANAGE)
    record(
        "dataset.downloaded", file.dataset, actor=actor, project_id=project_id, format=file.format
    )
