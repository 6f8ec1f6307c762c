"""Scoring timelines round by round. An author's first alarm stands, and goes to triage."""

from collections.abc import Sequence

from annotator.actions.triage.flags import raise_flags
from annotator.domain.studies.schemes import builtin_scheme
from annotator.models import Item, Post, Prediction, Study
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import STARTER, classifier_of
from annotator.pipelines.operations.running import Run
from annotator.queries.learning import model_in_use
from annotator.queries.posts.timelines import messages_by_author
from inference.classifiers.decisions import sigmoid
from inference.timelines.messages import first_alarm, joined

DISTORTIONS = "distortions"


def follow_timelines(run: Run, items: Sequence[Item]) -> None:
    study, model = run.study, model_in_use(run.study)
    by_author = messages_by_author([item.post.author_id for item in items])
    timelines = [(item, posts) for item in items if (posts := by_author[item.post.author_id])]
    with explained():
        detector = classifier_of(model, study.tree)
        texts = [joined(post.text for post in posts) for _, posts in timelines]
        curves = detector.curves(texts, StoredVectors(study.project_id)) if detector else None
        distortions = _distortions(study, [post for _, posts in timelines for post in posts])
    with run.writing():
        ids = [item.pk for item in items]
        present = set(
            Item.objects.filter(pk__in=ids)
            .order_by("pk")
            .select_for_update(no_key=True)
            .values_list("pk", flat=True)
        )
        alarms = dict(Prediction.objects.filter(item__in=ids).values_list("item", "alarm"))
        alarming = []
        for at, (item, posts) in enumerate(timelines):
            if item.pk not in present:
                continue
            alarm = alarms.get(item.pk)
            if curves and not alarm and (number := first_alarm(curves[at])):
                alarm = posts[number - 1].pk
                alarming.append(alarm)
            scores = sigmoid(curves[at]).round(4).tolist() if curves else [None] * len(posts)
            Prediction(
                item=item,
                source=model.source if model else STARTER,
                spans=item.spans,
                suggestions=[[0, study.tree.keys[bool(alarm)]]] if curves else [],
                failure="" if curves else "no_model",
                alarm=alarm,
                curve=[
                    {"post": post.pk, "score": score, "distortions": distortions[post.pk]}
                    for post, score in zip(posts, scores, strict=True)
                ],
            ).save()
        raise_flags(alarming, "alarm")


def _distortions(study: Study, posts: Sequence[Post]) -> dict[int, list[str]]:
    """By the project's own model of distortions, if it has one. Only clear cases make a pattern."""
    sibling = study.project.studies.filter(scheme__name=DISTORTIONS).first()
    classifier = classifier_of(
        model_in_use(sibling) if sibling else None, builtin_scheme(DISTORTIONS)
    )
    assert classifier
    scores = classifier.predict_proba(
        [post.text for post in posts], StoredVectors(study.project_id)
    )
    return {
        post.pk: [
            key
            for key, score in zip(classifier.keys, row, strict=True)
            if score >= classifier.rule.threshold
        ]
        for post, row in zip(posts, scores, strict=True)
    }
