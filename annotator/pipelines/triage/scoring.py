"""Screening stored posts for risk. It reads their originals, so it never waits for masking."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import batched
from typing import TypedDict

from django.db.models import QuerySet

from annotator.actions.operations.jobs import enqueue
from annotator.actions.triage.exposure import refresh_seats
from annotator.actions.triage.flags import apply_assessments
from annotator.actions.triage.scoring import SCORE
from annotator.domain.errors import Refusal
from annotator.domain.triage.phrases import risk_phrases
from annotator.models import Item, Post, Project
from annotator.models.privacy.encryption import decrypt
from annotator.models.privacy.freshness import fresh_write
from annotator.models.sql import bound_query
from annotator.models.triage import ProjectScreen
from annotator.pipelines.explaining import NoEncoder, explained
from annotator.pipelines.learning.classifying import classifier_of
from annotator.pipelines.operations.running import Run
from annotator.pipelines.triage.assessing import BATCH, assess
from annotator.queries.triage.flags import unscored_posts
from annotator.queries.triage.screen import ordering_model

PHRASE_BATCH = 500

_STORE_RISKS = """
    UPDATE annotator_post SET risk = new.risk FROM unnest(%(ids)b::bigint[], %(risks)b::float[]) new(id, risk)
    WHERE annotator_post.id = new.id AND annotator_post.id = ANY(%(ids)b::bigint[])
"""


class Scored(TypedDict):
    scored: int


def originals(posts: QuerySet[Post]) -> dict[int, str]:
    return {pk: decrypt(original) for pk, original in posts.values_list("pk", "original")}


def score_risk(project: Project, texts: Mapping[int, str]) -> None:
    """`texts` are originals, by their posts' ids. Scoring a post twice changes nothing."""
    if not texts:
        return
    ids, version = list(texts), ProjectScreen.of(project.pk).version
    found = dict(zip(ids, assess(texts.values(), project.pk), strict=True))
    flagged = [pk for pk in ids if found[pk].flagged]
    severities = _severities(project, {pk: texts[pk] for pk in flagged})
    with fresh_write(unless=lambda: True):  # It read originals, and passes over erased posts.
        apply_assessments(found, severities)  # It locks the posts.
        bound_query(_STORE_RISKS, {"ids": ids, "risks": [one.score for one in found.values()]})
        refresh_seats(ids)
        _hasten_masking(flagged)
    if ProjectScreen.of(project.pk).version != version:
        score_risk(project, texts)


def _hasten_masking(post_ids: Sequence[int]) -> None:
    """A senior can read a flagged post only once it is masked. A locked item is being opened now."""
    waiting = Item.objects.filter(post__in=post_ids, state=Item.State.SCREENING, is_urgent=False)
    free = waiting.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)
    Item.objects.filter(pk__in=list(free)).update(is_urgent=True)


def _severities(project: Project, texts: Mapping[int, str]) -> dict[int, float]:
    """By the project's high/low model. Without one that works, the screen's score will do."""
    if texts and (model := ordering_model(project)):
        with suppress(Refusal), explained():
            if (classifier := classifier_of(model, model.study.tree)) and "high" in classifier.keys:
                scores = classifier.predict_proba(list(texts.values()))
                highs = scores[:, classifier.keys.index("high")].tolist()
                return dict(zip(texts, highs, strict=True))
    return {}


def flag_phrases(texts: Mapping[int, str]) -> None:
    """What can be found in unscored posts at once, with no model."""
    if found := {pk: one for pk, text in texts.items() if (one := risk_phrases(text)).flagged}:
        apply_assessments(found)


def score_backlog(run: Run) -> Scored:
    """Posts with no score first, and then those that an earlier screen or setting scored."""
    project, done = run.study.project, 0
    try:
        while count := _score_unscored(project) or _score_again(project):
            run.progress(done := done + count)
            if run.is_holding_others_up():
                enqueue(SCORE, run.study)
                break
    except NoEncoder:
        # Masking looks for phrases too, but it may lack its model as well.
        unread = unscored_posts(project).filter(text="").values_list("pk", flat=True)
        for ids in batched(unread.order_by("-pk"), PHRASE_BATCH):
            run.progress(done)
            flag_phrases(originals(Post.objects.filter(pk__in=ids)))
        raise
    return {"scored": done}


def _score_unscored(project: Project) -> int:
    """From both ends: raters begin with the oldest, and the newest may be in danger now."""
    unscored, half = unscored_posts(project), BATCH // 2
    texts = originals(unscored.order_by("-pk")[:half]) | originals(unscored.order_by("pk")[:half])
    score_risk(project, texts)
    return len(texts)


def _score_again(project: Project) -> int:
    screen = ProjectScreen.of(project.pk)
    if not screen.rescreen_below:
        return 0
    texts = originals(project.posts.filter(pk__lt=screen.rescreen_below).order_by("-pk")[:BATCH])
    score_risk(project, texts)
    unchanged = ProjectScreen.objects.filter(pk=project.pk, version=screen.version)
    unchanged.update(rescreen_below=min(texts, default=0))
    return len(texts)
