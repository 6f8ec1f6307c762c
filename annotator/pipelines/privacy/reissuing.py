"""Bringing a frozen dataset into line with erasures and with masks added by hand."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import batched

from django.db import transaction
from django.utils import timezone

from annotator.actions.operations.files import tidy_files_after_commit
from annotator.actions.privacy.audit import record
from annotator.domain.privacy.masking import hidden, mask_runs, overlaid, pieces_of
from annotator.formats.datasets.rows import MessageRow, PostRow
from annotator.formats.timelines import with_messages
from annotator.models import Dataset, Erasure, Event, Item, Post, Project, TrainedModel
from annotator.models.datasets import HeldItems
from annotator.models.operations.files import scratch
from annotator.pipelines.datasets.freezing import write_rows
from annotator.queries.datasets import frozen_rows, item_ranges_of
from annotator.queries.privacy.erasure import downloads_in
from annotator.queries.privacy.masks import hand_masked


@transaction.atomic
def reissue_if_outdated(dataset: Dataset) -> None:
    """It keeps its name. Its hash changes, and its exported files go, only if its content does."""
    dataset.refresh_from_db(from_queryset=Dataset.objects.select_for_update(no_key=True))
    project = Project.objects.get(pk=dataset.study.project_id)
    if dataset.redactions >= project.redactions:
        return
    HeldItems.objects.get_or_create(
        dataset=dataset, defaults={"ranges": partial(item_ranges_of, dataset)}
    )
    losses: Counter[str] = Counter()
    with scratch() as folder:
        digest, counts = write_rows(_present_rows(dataset, losses), folder / "rows")
        if digest != dataset.digest:
            exports, _ = dataset.files.all().delete()
            dataset.digest, dataset.counts, dataset.reissued_at = digest, counts, timezone.now()
            dataset.file.put(folder / "rows")
            record("dataset.reissued", dataset, actor=None, project_id=project.pk, digest=digest)
            if losses:
                _note_losses(dataset, losses, exports)
            tidy_files_after_commit()
    dataset.redactions = project.redactions
    dataset.save()


def is_unchanged(dataset: Dataset) -> bool:
    """Whether every mask and erasure since this copy of the row was read has passed it by."""
    digest = dataset.digest
    reissue_if_outdated(dataset)
    return dataset.digest == digest


def _present_rows(dataset: Dataset, losses: Counter[str]) -> Iterator[PostRow]:
    """`losses` counts, by split, the posts that are gone."""
    for rows in batched(frozen_rows(dataset), 1000):
        items = Item.objects.filter(pk__in=[row["item"] for row in rows])
        own = {
            item.pk: item.post
            for item in items.select_related("post").only("post__text", "post__author")
        }
        phrases = dict(zip(own, hand_masked(list(own.values())), strict=True))
        posts = [message["post"] for row in rows for message in row.get("messages", ())]
        messages = dict(Post.objects.filter(pk__in=posts).values_list("pk", "text"))
        for row in rows:
            kept = [message for message in row.get("messages", ()) if message["post"] in messages]
            is_gone = row["item"] not in own or ("messages" in row and not kept)
            if is_gone or len(kept) < len(row.get("messages", ())):
                losses[row["split"]] += 1
            if is_gone:
                continue
            if kept:
                row, text = _timeline(row, kept), "\n".join(messages[one["post"]] for one in kept)
            else:
                text = own[row["item"]].text
            yield _masked_as(row, text, phrases[row["item"]])


def _timeline(row: PostRow, kept: list[MessageRow]) -> PostRow:
    onset = row["messages"][number - 1]["post"] if (number := row["onset"]) else None
    old = [{**message, "text": row["text"][message["start"] : message["end"]]} for message in kept]
    return with_messages(row, old, onset)


def _masked_as(row: PostRow, present: str, phrases: set[str]) -> PostRow:
    """Masks are only ever added: one that was lifted since stays in the frozen text."""
    if (old := row["text"]) == present and not phrases:
        return row
    words = phrases.union(*(pieces_of(old[start:end]) for start, end in mask_runs(present)))
    text = overlaid(old, present)
    return row | {
        "text": text,
        "units": [unit | {"text": text[unit["start"] : unit["end"]]} for unit in row["units"]],
        "reason": hidden(row["reason"], words),
        "summaries": [entry | {"text": hidden(entry["text"], words)} for entry in row["summaries"]],
    }


def _note_losses(dataset: Dataset, losses: Counter[str], exports: int) -> None:
    project_id = dataset.study.project_id
    models = TrainedModel.objects.filter(dataset=dataset)
    marked = list(models.values_list("pk", flat=True)) if losses.keys() - {"test"} else []
    models.filter(pk__in=marked).update(saw_erased_posts=True)
    targets = [f"dataset:{dataset.pk}", *(f"trainedmodel:{pk}" for pk in marked)]
    downloads = downloads_in(Event.objects.filter(project_id=project_id, target__in=targets))
    for receipt in Erasure.objects.filter(
        project_id=project_id, finished_at=None
    ).select_for_update():
        more = Counter(datasets=1, exports=exports, models=len(marked))
        receipt.removed |= {
            name: receipt.removed.get(name, 0) + count for name, count in more.items()
        }
        receipt.downloads += downloads
        receipt.save()
