"""Taking in a classifier that another installation exported."""

import shutil
import zipfile
from pathlib import Path
from typing import TypedDict

from django.urls import reverse
from django.utils.translation import gettext_noop
from safetensors import SafetensorError

from annotator.actions.learning.registry import register_model
from annotator.domain.errors import Refusal
from annotator.formats.posts.sources import DAMAGE
from annotator.models import TrainedModel
from annotator.models.operations.files import StoredFile, scratch
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.training.reviews import current_units, test_figures
from annotator.pipelines.operations.running import Run
from inference.chains import proposer
from inference.classifiers import load_classifier
from inference.classifiers.classifier import FILES, MOST_FOLDER_BYTES

KNOWN_FILES = (*FILES, proposer.FILE)
NOT_A_MODEL = gettext_noop("This is not a model that Pathways exported, or it is over 2 GB.")


class Added(TypedDict):
    model: str
    url: str


def added(model: TrainedModel) -> Added:
    """The result of a job that has put a model in the registry."""
    return {"model": str(model.pk), "url": reverse("model", args=[model.study_id, model.pk])}


def adopt_upload(run: Run, upload: str) -> Added:
    with scratch() as folder:
        with StoredFile(upload).open() as source, (folder / "upload").open("wb") as copy:
            shutil.copyfileobj(source, copy)
        return adopt(run, str(folder / "upload"))


def adopt(run: Run, source: str) -> Added:
    study = run.study
    with (
        scratch() as place,
        explained(),
    ):
        folder = place / "model"
        _copy_known_files(Path(source), folder)
        classifier = load_classifier(folder)
        try:
            proposer.proposer_in(folder)
        except SafetensorError, TypeError:
            raise Refusal(NOT_A_MODEL) from None
        if (
            not set(classifier.keys) <= set(study.tree.keys)
            or classifier.task.multiple != study.tree.multiple
            or classifier.task.is_timeline != study.is_timeline
        ):
            raise Refusal(gettext_noop("The model was trained for another scheme."))
        recipe = classifier.details.get("recipe")
        model = TrainedModel(
            study=study,
            purpose=TrainedModel.Purpose.LABELS,
            recipe=recipe if recipe in TrainedModel.Recipe.values else "",
            test=test_figures(classifier, current_units(study)["test"], study),
            created_by=run.job.created_by,
        )
        with run.writing(from_posts=False):
            register_model(model, folder)
    return added(model)


def _copy_known_files(source: Path, folder: Path) -> None:
    """Only files of these names are taken, so nothing else in an archive is ever written."""
    folder.mkdir()
    if source.is_dir():
        for name in KNOWN_FILES:
            if (source / name).is_file():
                shutil.copyfile(source / name, folder / name)
        return
    try:
        with zipfile.ZipFile(source) as archive:
            members = {Path(member.filename).name: member for member in archive.infolist()}
            members = {name: members[name] for name in KNOWN_FILES if name in members}
            if sum(member.file_size for member in members.values()) > MOST_FOLDER_BYTES:
                raise Refusal(NOT_A_MODEL)
            for name, member in members.items():
                with archive.open(member) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (*DAMAGE, OSError, RuntimeError):
        raise Refusal(NOT_A_MODEL) from None
