"""Who may be given a seat, and the items that no junior is left to take."""

from uuid import UUID

from django.db import connection
from django.db.models import BooleanField, Q, QuerySet, prefetch_related_objects
from django.db.models.expressions import RawSQL

from annotator.models import Item, Membership, Role, Study
from annotator.models.labelling.annotations import SENSITIVE

SKIPS_BEFORE_SENIOR = 2

_OF_ITEM = "FROM annotator_assignment WHERE item_id = seat.item_id AND round = seat.round"
# Plain SQL, since every submit that leaves an item open runs it.
_STRANDED = f"""
    WITH juniors AS (
        SELECT member.id, user_id, takes_flagged, NOT %(requires_pass)s OR EXISTS (
            SELECT FROM annotator_qualification
            WHERE study_id = %(study)s AND rater_id = user_id AND has_passed) AS is_qualified
        FROM annotator_membership member JOIN annotator_user account ON account.id = user_id
        WHERE project_id = %(project)s AND role = 'junior' AND member.is_active AND account.is_active)
    SELECT DISTINCT item_id FROM annotator_assignment seat
    WHERE {{scope}} AND status = 'waiting' AND seat_count > 0
      AND NOT EXISTS (SELECT {_OF_ITEM} AND status IN ('claimed', 'reserved') OFFSET 0)
      AND ((SELECT count(*) {_OF_ITEM} AND purpose = 'work' AND status = 'skipped') >= {SKIPS_BEFORE_SENIOR}
           OR NOT EXISTS (SELECT FROM juniors
                          WHERE is_qualified AND (takes_flagged OR NOT seat.is_sensitive)
                            AND seat.language NOT IN (
                                SELECT language FROM annotator_unreadlanguage WHERE member_id = juniors.id)
                            AND NOT EXISTS (SELECT {_OF_ITEM} AND rater_id = user_id)))
      AND (NOT %(only_passed_over)s
           OR EXISTS (SELECT {_OF_ITEM} AND status IN ('skipped', 'withdrawn'))
           OR is_sensitive AND EXISTS (SELECT FROM juniors WHERE NOT takes_flagged))
    ORDER BY item_id LIMIT %(most)s
"""


def must_qualify(study: Study, member: Membership) -> bool:
    return (
        study.requires_pass
        and member.role == Role.JUNIOR
        and not study.qualifications.filter(rater=member.user_id, has_passed=True).exists()
    )


def unread_by(member: Membership) -> set[str]:
    prefetch_related_objects([member], "unread_languages")
    return {entry.language for entry in member.unread_languages.all()}


def unsuited_to(member: Membership) -> Q:
    """The seats that a member has opted out of, or could not read. Empty if there are none."""
    unsuited = Q() if member.takes_flagged else Q(is_sensitive=True)
    return unsuited | Q(language__in=unread) if (unread := unread_by(member)) else unsuited


def not_sensitive(items: QuerySet[Item]) -> QuerySet[Item]:
    is_sensitive = RawSQL(SENSITIVE.format(item="annotator_item.id"), [], BooleanField())
    return items.alias(is_sensitive=is_sensitive).filter(is_sensitive=False)


def stranded_items(
    study: Study,
    item_id: int | None = None,
    *,
    only_passed_over: bool = False,
    most: int | None = None,
) -> list[int]:
    """Items that have been begun, that nobody holds, and that no junior can finish.

    An item was passed over if a junior skipped it, declined it or opted out of its kind. The others
    only lack a rater, who may yet join.
    """
    values: dict[str, UUID | int | None] = {
        "study": study.pk,
        "project": study.project_id,
        "requires_pass": study.requires_pass,
        "item": item_id,
        "only_passed_over": only_passed_over,
        "most": most,
    }
    scope = "item_id = %(item)s" if item_id else "study_id = %(study)s"
    with connection.cursor() as cursor:
        cursor.execute(_STRANDED.format(scope=scope), values)
        return [item for (item,) in cursor]
