from itertools import dropwhile, islice

from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Right, may
from annotator.actions.posts.screening import SCREEN
from annotator.models import Item, Job, Split, Study
from annotator.queries.findings.progress import (
    expected_finish,
    label_counts,
    state_counts,
    throughput,
)
from annotator.queries.labelling.calibration import standing
from annotator.queries.llm import llm_state
from annotator.queries.operations.jobs import latest_job
from annotator.web.guards import Request, study_view
from annotator.web.studies.next_steps import next_steps

MOST_STEPS = 3
CHARTED_POSTS = 5000  # Keeps the page as quick at any size. The methods report counts all.


@study_view(Right.READ)
def dashboard(request: Request, study: Study) -> HttpResponse:
    states, by_day = state_counts(study), throughput(study)
    counts = label_counts(study, latest=CHARTED_POSTS)
    if not may(
        study, Right.REVIEW
    ):  # In a small study, that count would betray a partner's answer.
        states[Item.State.OPEN] += states.pop(Item.State.DISPUTED)
    labels = [(key, sum(counts[split, key] for split in Split.values)) for key in study.tree.keys]
    context = {
        "states": [(Item.State(state), count) for state, count in states.items() if count],
        "counts": states,
        "total": sum(states.values()),
        "labels": labels,
        "charted": CHARTED_POSTS,
        "most_used": max(count for _, count in labels),
        "by_day": dict(dropwhile(lambda day: not day[1], by_day.items())),
        "busiest": max(by_day.values()),
        "finish": expected_finish(study, states, by_day),
        "standing": standing(study, request.user),
        "steps": list(islice(next_steps(study, request.user, states), MOST_STEPS)),
        "llm": llm_state(study) if may(study, Right.MANAGE) else None,
        "jobs": study.jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).order_by(
            "created_at"
        )[:3],
    }
    screening = states[Item.State.SCREENING] and latest_job(study, SCREEN.name, request.user)
    if (
        screening and screening.state == Job.State.FAILED
    ):  # Nobody can label until that is put right.
        context["jobs"] = [screening]
    return render(request, "studies/dashboard.html", context)
