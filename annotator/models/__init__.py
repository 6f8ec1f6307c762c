from annotator.models.accounts.people import Invitation, Membership, Role, User
from annotator.models.accounts.tokens import Token
from annotator.models.datasets import Dataset, ExportFile, HeldItems
from annotator.models.findings import Analysis, ModelLabels, Variable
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
from annotator.models.posts.posts import Author, ContextSpeaker, Post, Split
from annotator.models.privacy.erasure import ErasedItem, Erasure, Quotation, Tombstone
from annotator.models.privacy.events import Event
from annotator.models.privacy.masks import EarlierMasks, HandMask, NeverMasked
from annotator.models.studies.batches import Batch, UnreadLanguage
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Scheme, Study
from annotator.models.triage import Delivery, Flag, FlagEntry, ProjectScreen, Sample, SampledPost

__all__ = [
    "Analysis",
    "Annotation",
    "Assignment",
    "Author",
    "Backup",
    "Batch",
    "CachedReply",
    "CalibrationRound",
    "ContextSpeaker",
    "Dataset",
    "Delivery",
    "EarlierMasks",
    "Embedding",
    "Endpoint",
    "ErasedItem",
    "Erasure",
    "Event",
    "ExportFile",
    "Flag",
    "FlagEntry",
    "Gold",
    "HandMask",
    "HeldItems",
    "Import",
    "Installation",
    "Invitation",
    "Item",
    "Job",
    "Mark",
    "Membership",
    "ModelLabels",
    "NeverMasked",
    "Post",
    "Prediction",
    "Project",
    "ProjectScreen",
    "Prompt",
    "Qualification",
    "Question",
    "Quotation",
    "Role",
    "Sample",
    "SampledPost",
    "Scheme",
    "Split",
    "Study",
    "Summary",
    "Suspect",
    "Token",
    "Tombstone",
    "TrainedModel",
    "UnreadLanguage",
    "User",
    "Variable",
    "Worker",
]
