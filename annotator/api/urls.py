from django.urls import path

from annotator.api import (
    agreement,
    datasets,
    jobs,
    labelling,
    models,
    posts,
    projects,
    reference,
    safeguards,
    summaries,
    triage,
)

IN_STUDY = {
    "": projects.OneStudy,
    "/studies": projects.Siblings,
    "/members": projects.Members,
    "/posts": posts.Posts,
    "/posts/search": posts.Search,
    "/posts/<int:post_id>": posts.OnePost,
    "/posts/<int:post_id>/reopening": labelling.Reopening,
    "/imports": posts.Imports,
    "/queue": labelling.Queue,
    "/skips": labelling.Skips,
    "/declines": triage.Declines,
    "/escalations": triage.Escalations,
    "/flags": triage.Flags,
    "/flags/<int:flag_id>/acknowledgement": triage.Acknowledgement,
    "/flags/<int:flag_id>/outcome": triage.Outcome,
    "/safeguards": safeguards.Safeguards,
    "/erasures": safeguards.Erasures,
    "/annotations": labelling.Annotations,
    "/adjudications": labelling.Adjudications,
    "/summaries": summaries.Summaries,
    "/signatures": summaries.Signatures,
    "/agreement": agreement.Agreement,
    "/datasets": datasets.Datasets,
    "/files/<uuid:file_id>": datasets.OneFile,
    "/models": models.Models,
    "/models/<uuid:model_id>/promotion": models.Promotion,
    "/predict": models.Predictions,
    "/jobs": jobs.Jobs,
    "/jobs/<uuid:job_id>": jobs.OneJob,
}

urlpatterns = [
    path("", reference.reference, name="api_reference"),
    path("openapi.json", reference.schema, name="api_schema"),
    path("projects", projects.Projects.as_view()),
    *(path(f"studies/<uuid:study_id>{rest}", view.as_view()) for rest, view in IN_STUDY.items()),
]
