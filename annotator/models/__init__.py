from annotator.models.annotations import Annotation, Assignment, Mark, Prediction, Question
from annotator.models.calibration import AgreementCount, CalibrationRound, Gold, Qualification
from annotator.models.datasets import Dataset, ExportFile, Import
from annotator.models.embeddings import Embedding
from annotator.models.erasure import Erasure, Quotation, Tombstone
from annotator.models.events import Event
from annotator.models.installation import Backup, Installation
from annotator.models.items import Item
from annotator.models.jobs import Job, Worker
from annotator.models.language_models import CachedReply, Endpoint, Prompt
from annotator.models.people import Invitation, Membership, Project, Role, User
from annotator.models.posts import Author, Post, Split
from annotator.models.registry import Suspect, TrainedModel
from annotator.models.studies import Scheme, Study
from annotator.models.summaries import Summary
from annotator.models.tokens import Token
from annotator.models.triage import Flag

__all__ = [
    "AgreementCount",
    "Annotation",
    "Assignment",
    "Author",
    "Backup",
    "CachedReply",
    "CalibrationRound",
    "Dataset",
    "Embedding",
    "Endpoint",
    "Erasure",
    "Event",
    "ExportFile",
    "Flag",
    "Gold",
    "Import",
    "Installation",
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
    "Quotation",
    "Role",
    "Scheme",
    "Split",
    "Study",
    "Summary",
    "Suspect",
    "Token",
    "Tombstone",
    "TrainedModel",
    "User",
    "Worker",
]
