"""Bringing a frozen dataset into line with erasures and with masks added by hand."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import batched
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.actions.operations.files import tidy_files_after_commit
from annotator.actions.privacy.audit import record
from annotator.domain.privacy.masking import MASK, hidden
from annotator.formats.timelines import with_messages
from annotator.models import Dataset, Erasure, Event, Item, Post, Project, TrainedModel
from annotator.models.operations.files import scratch
from annotator.pipelines.datasets.freezing import write_rows
from annotator.queries.datasets import Row, frozen_rows

HANDED_OUT = ("dataset.downloaded", "dataset.exported", "model.exported")


@transaction.atomic
def reissue_if_outdated(dataset: Dataset) -> None:
    """It keeps its name. Its hash changes, and its exported files go, only if its content does."""
    dataset.refresh_from_db(from_queryset=Dataset.objects.select_for_update(no_key=True))
    project = Project.objects.get(pk=dataset.study.project_id)
    if dataset.redactions >= project.redactions:
        return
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


def _present_rows(dataset: Dataset, losses: Counter[str]) -> Iterator[Row]:
    """`losses` counts, by split, the posts that are gone."""
    for rows in batched(frozen_rows(dataset), 1000):
        items = Item.objects.filter(pk__in=[row["item"] for row in rows])
        texts = dict(items.values_list("pk", "post__text"))
        posts = [message["post"] for row in rows for message in row.get("messages", ())]
        messages = dict(Post.objects.filter(pk__in=posts).values_list("pk", "text"))
        for row in rows:
            kept = [message for message in row.get("messages", ()) if message["post"] in messages]
            is_gone = row["item"] not in texts or ("messages" in row and not kept)
            if is_gone or len(kept) < len(row.get("messages", ())):
                losses[row["split"]] += 1
            if not is_gone:
                yield (
                    _timeline(row, kept, messages) if kept else _masked_as(row, texts[row["item"]])
                )


def _timeline(row: Row, kept: list[dict[str, Any]], texts: dict[int, str]) -> Row:
    onset = row["onset"] and row["messages"][row["onset"] - 1]["post"]
    old = [message | {"text": row["text"][message["start"] : message["end"]]} for message in kept]
    row = with_messages(row, old, onset)
    return _masked_as(row, "\n".join(texts[message["post"]] for message in kept))


def _masked_as(row: Row, present: str) -> Row:
    """Masks are only ever added: one that was lifted since stays in the frozen text."""
    if (old := row["text"]) == present:
        return row
    words = [
        piece
        for run in re.finditer(f"{MASK}+", present)
        for piece in old[run.start() : run.end()].split(MASK)
        if piece.strip()
    ]
    text = "".join(MASK if now == MASK else then for then, now in zip(old, present, strict=True))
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


def downloads_in(events: Any) -> list[dict[str, str]]:
    return [
        {
            "who": event.actor.name if event.actor else "",
            "what": event.target,
            "date": event.created_at.isoformat(),
        }
        for event in events.filter(verb__in=HANDED_OUT).select_related("actor").order_by("pk")
    ]
