from annotator.models.accounts.people import Invitation, Membership, Role, User
from annotator.models.accounts.tokens import Token
from annotator.models.datasets import Dataset, ExportFile
from annotator.models.findings import AgreementCount
from annotator.models.labelling.annotations import (
    Annotation,
    Assignment,
    Mark,
    Prediction,
    Question,
)
from annotator.models.labelling.calibration import CalibrationRound, Gold, Qualification
from annotator.models.labelling.items import Item
from annotator.models.learning.embeddings import Embedding
from annotator.models.learning.registry import Suspect, TrainedModel
from annotator.models.llm import CachedReply, Endpoint, Prompt
from annotator.models.operations.installation import Backup, Installation
from annotator.models.operations.jobs import Job, Worker
from annotator.models.pathways import Summary
from annotator.models.posts.imports import Import
from annotator.models.posts.posts import Author, Post, Split
from annotator.models.privacy.erasure import Erasure, Quotation, Tombstone
from annotator.models.privacy.events import Event
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Scheme, Study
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
