"""How a study's final labels came about, from the record of the work and from no setting."""

from collections import Counter
from typing import TypedDict

from django.db import connection
from django.db.models import Count, Q, Sum
from django.db.models.expressions import RawSQL

from annotator.domain.findings.results import AgreementFigures
from annotator.models import Item, Split, Study
from annotator.queries.findings.first_answers import IS_IMPORTED
from annotator.queries.findings.progress import label_counts
from annotator.queries.studies.batches import corpus_items

_FINALS = """
    SELECT final.kind, scheme.version, seats.answers, seats.steered, count(*)
    FROM annotator_item item JOIN annotator_annotation final ON final.id = final_id
         JOIN annotator_scheme scheme ON scheme.id = final.scheme_id,
         LATERAL (SELECT count(*) AS answers, coalesce(bool_or(priority > 0), false) AS steered
                  FROM annotator_assignment
                  WHERE item_id = item.id AND round = item.round AND purpose = 'work' AND revision > 0
                    AND final.kind <> 'imported') seats
    WHERE item.study_id = %s AND state = 'final' GROUP BY 1, 2, 3, 4
"""
_ANSWERS = f"""
    SELECT {IS_IMPORTED}, count(DISTINCT rater_id), count(*),
           count(*) FILTER (WHERE shown IS NOT NULL AND NOT is_held_back),
           count(*) FILTER (WHERE round > 1)
    FROM annotator_assignment seat JOIN annotator_user rater ON rater.id = rater_id
    WHERE study_id = %s AND purpose = 'work' AND revision > 0 GROUP BY 1
"""


class Answers(TypedDict):
    raters: int
    answers: int
    with_suggestions: int
    repeated: int  # On posts that were queued again.


class WorkDone(TypedDict):
    corpus: int
    set_aside: int
    ways: dict[str, int]  # Final posts that were "agreed", "single", "decided" or "imported".
    raters_per_post: list[tuple[int, int]]  # (raters, final posts)
    versions: list[tuple[int, int]]  # (the guide's version, final posts)
    steered: int  # Final posts that a senior or a model moved up the queue.
    drawn: dict[str, int]  # Final posts in batches, by method.
    here: Answers | None
    imported: Answers | None
    # For each split, and in all.
    labels: dict[str, list[int]]
    posts: list[int]
    units: list[int]


class Counted(AgreementFigures):
    """What the methods report rests on."""

    work: WorkDone


def work_done(study: Study) -> WorkDone:
    ways: Counter[str] = Counter()
    raters: Counter[int] = Counter()
    versions: Counter[int] = Counter()
    steered = 0
    with connection.cursor() as cursor:
        cursor.execute(_FINALS, [study.pk])
        for kind, version, answers, is_steered, posts in cursor.fetchall():
            rated = "agreed" if answers > 1 else "single"
            ways[{"rating": rated, "adjudication": "decided"}.get(kind, kind)] += posts
            raters[answers] += posts
            versions[version] += posts
            steered += posts * is_steered
        cursor.execute(_ANSWERS, [study.pk])
        given = {
            row[0]: Answers(raters=row[1], answers=row[2], with_suggestions=row[3], repeated=row[4])
            for row in cursor
        }
    counts, finals = label_counts(study), study.items.filter(state=Item.State.FINAL)
    sentences = Sum(RawSQL("jsonb_array_length(annotator_item.spans)", []))
    by_split = finals.values_list("post__split")
    drawn = study.batches.values_list("method").annotate(
        posts=Count("items", filter=Q(items__state=Item.State.FINAL), distinct=True)
    )
    return WorkDone(
        corpus=corpus_items(study).count(),
        set_aside=study.items.filter(state=Item.State.SET_ASIDE).count(),
        ways=dict(ways),
        raters_per_post=sorted(entry for entry in raters.items() if entry[0]),
        versions=sorted(versions.items()),
        steered=steered,
        drawn=dict(drawn),
        here=given.get(False),
        imported=given.get(True),
        labels={
            key: _with_total({split: counts[split, key] for split in Split.values})
            for key in study.tree.keys
        },
        posts=_with_total(dict(by_split.annotate(Count("pk")))),
        units=_with_total(dict(by_split.annotate(n=sentences))),
    )


def _with_total(by_split: dict[str, int]) -> list[int]:
    return [*(by_split.get(split, 0) for split in Split.values), sum(by_split.values())]
