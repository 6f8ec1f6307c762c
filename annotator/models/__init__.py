from annotator.models.annotations import Annotation, Assignment, Mark, Prediction, Question
from annotator.models.events import Event
from annotator.models.items import Item
from annotator.models.jobs import Job, Worker
from annotator.models.people import Invitation, Membership, Project, Role, User
from annotator.models.posts import Author, Post, Split
from annotator.models.studies import Scheme, Study

__all__ = [
    "Annotation",
    "Assignment",
    "Author",
    "Event",
    "Invitation",
    "Item",
    "Job",
    "Mark",
    "Membership",
    "Post",
    "Prediction",
    "Project",
    "Question",
    "Role",
    "Scheme",
    "Split",
    "Study",
    "User",
    "Worker",
]
