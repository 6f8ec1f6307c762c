"""What a project's screen learns from, and how much work it makes."""

from collections.abc import Mapping

from annotator.domain.studies.schemes import RISK_SCHEME
from annotator.models import Flag, Project, Study, TrainedModel
from annotator.models.triage import SampledPost
from annotator.queries.learning import model_in_use

WORKLOAD_SAMPLE = 5000
MOST_RATINGS = 2000  # From flags, and as many from samples.


def is_risk_study(study: Study) -> bool:
    tree = study.tree
    return (
        tree.name == RISK_SCHEME
        and tree.level == "post"
        and not tree.multiple
        and "high" in tree.keys
    )


def ordering_model(project: Project) -> TrainedModel | None:
    """The project's own high/low model. It orders flags, and never raises or withdraws one."""
    study = next(filter(is_risk_study, project.studies.filter(scheme__name=RISK_SCHEME)), None)
    return model_in_use(study) if study else None


def workloads(project: Project, thresholds: Mapping[str, float]) -> dict[str, float]:
    """The share of the latest scored posts that each threshold flags. Empty with none scored."""
    latest = project.posts.exclude(risk=None).order_by("-pk").values_list("risk", flat=True)
    risks = [risk or 0 for risk in latest[:WORKLOAD_SAMPLE]]
    return {
        name: sum(risk >= threshold for risk in risks) / len(risks)
        for name, threshold in thresholds.items()
        if risks
    }


def rated_posts(project: Project) -> dict[int, bool]:
    """Whether each shows any risk, by seniors' latest ratings. A flag's outweighs a sample's."""
    draws = SampledPost.objects.filter(sample__project=project).exclude(rating="").order_by("-pk")
    closed = project.flags.filter(state=Flag.State.CLOSED).exclude(shows_risk=None)
    return {draw.post_id: draw.rating != Flag.Rating.NONE for draw in draws[:MOST_RATINGS]} | {
        flag.pk: bool(flag.shows_risk) for flag in closed.order_by("-handled_at")[:MOST_RATINGS]
    }
