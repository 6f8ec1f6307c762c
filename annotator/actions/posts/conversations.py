"""Whose turns a study labels. The others' items stay out of the queue, in the state "context"."""

from collections.abc import Collection, Sequence

from django.db import connection, transaction

from annotator.access import Right, require
from annotator.actions.posts.screening import request_screening
from annotator.actions.privacy.audit import record
from annotator.models import Item, Study, User
from annotator.models.posts.posts import ContextSpeaker

# An item that someone has begun is finished as usual.
_LEAVE_AS_CONTEXT = """
    WITH unbegun AS (
        UPDATE annotator_item item SET state = 'context' FROM annotator_post post
        WHERE item.study_id = %(study)s AND item.state = 'open' AND post.id = item.post_id
          AND (%(items)s::bigint[] IS NULL OR item.id = ANY(%(items)s::bigint[]))
          AND post.speaker = ANY(%(speakers)s)
          AND NOT EXISTS (SELECT FROM annotator_assignment
                          WHERE item_id = item.id AND status <> 'waiting' OFFSET 0)
        RETURNING item.id)
    DELETE FROM annotator_assignment WHERE item_id IN (TABLE unbegun) AND status = 'waiting'
"""


def leave_as_context(study: Study, item_ids: Sequence[int] | None = None) -> None:
    """Call in the transaction that opens these items. With none named, it looks at them all."""
    speakers = list(ContextSpeaker.objects.filter(study=study).values_list("speaker", flat=True))
    if speakers and not study.is_timeline:
        items = None if item_ids is None else list(item_ids)
        with connection.cursor() as cursor:
            cursor.execute(
                _LEAVE_AS_CONTEXT, {"study": study.pk, "items": items, "speakers": speakers}
            )


@transaction.atomic
def choose_speakers(
    study: Study, *, labelled: Collection[str], context: Collection[str], actor: User | None
) -> None:
    """A speaker who is in neither stays as they are. One who was never named is labelled."""
    require(actor, study.project_id, Right.MANAGE)
    ContextSpeaker.objects.filter(study=study, speaker__in=labelled).delete()
    ContextSpeaker.objects.bulk_create(
        [ContextSpeaker(study=study, speaker=speaker) for speaker in context], ignore_conflicts=True
    )
    # A rater who is claiming one of these goes first, and keeps it.
    seats = study.assignments.filter(status="waiting", item__post__speaker__in=context)
    list(seats.select_for_update(of=["self"]).values_list("pk"))
    leave_as_context(study)
    wanted = study.items.filter(state=Item.State.CONTEXT, post__speaker__in=labelled)
    if wanted.update(state=Item.State.SCREENING):
        request_screening(study)
    record("study.configured", study, actor=actor, project_id=study.project_id)
