from annotator.models.annotations import Annotation, Assignment, Mark, Prediction, Question
from annotator.models.calibration import AgreementCount, CalibrationRound, Gold, Qualification
from annotator.models.datasets import Dataset, ExportFile, Import
from annotator.models.events import Event
from annotator.models.items import Item
from annotator.models.jobs import Job, Worker
from annotator.models.language_models import CachedReply, Endpoint, Prompt
from annotator.models.people import Invitation, Membership, Project, Role, User
from annotator.models.posts import Author, Post, Split
from annotator.models.registry import Suspect, TrainedModel
from annotator.models.studies import Scheme, Study
from annotator.models.summaries import Summary
from annotator.models.tokens import Token

__all__ = [
    "AgreementCount",
    "Annotation",
    "Assignment",
    "Author",
    "CachedReply",
    "CalibrationRound",
    "Dataset",
    "Endpoint",
    "Event",
    "ExportFile",
    "Gold",
    "Import",
    "Invitation",
    "Item",
    "Job",
    "Mark",
    "Membership",
    "Post",
    "Prediction",
    "Project",
    "Prompt",
    "Qualification",
    "Question",
    "Role",
    "Scheme",
    "Split",
    "Study",
    "Summary",
    "Suspect",
    "Token",
    "TrainedModel",
    "User",
    "Worker",
]
