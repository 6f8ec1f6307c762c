"""The one way in to every recipe."""

from collections.abc import Callable, Sequence
from importlib import import_module

from inference.classifiers.classifier import Classifier
from inference.classifiers.task import Example, Progress, Run, Task, hold_out
from inference.encoders.embeddings import VectorCache
from inference.errors import TooLittleData

RECIPES = ("quick", "best", "paper", "lsan")
FEWEST_FOR_QUICK = 4  # When there is no starter to lean on.
FEWEST_FOR_NETWORKS = 50
FEWEST_TIMELINES = 10
FEWEST_FOR_VALIDATION = 5
VALIDATION_SHARE = 0.1


def train(
    recipe: str,
    task: Task,
    training: Sequence[Example],
    validation: Sequence[Example] = (),
    *,
    unlabelled: Sequence[str] = (),
    seed: int = 0,
    encoder: str | None = None,
    cache: VectorCache | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Classifier:
    """Fit weights on `training`, and choose thresholds, blends and epochs on `validation`.

    `encoder` is a hub name or folder for `best` and `paper`. Embeddings of the texts are kept in
    `cache`, if given. `progress` is called often, and may raise to cancel.
    """
    if recipe not in RECIPES:
        raise ValueError(f"There is no recipe called “{recipe}”.")
    check_enough_data(recipe, task, training)
    if task.is_timeline:
        run = Run(task, training, validation, seed, encoder, cache, progress)
        return _named(_train_detector(recipe, run), recipe)
    if recipe != "quick" and len(validation) < FEWEST_FOR_VALIDATION:
        training, held = hold_out(training, VALIDATION_SHARE)
        validation = [*validation, *held]
        if len(validation) < FEWEST_FOR_VALIDATION:
            raise TooLittleData("validation", needed=FEWEST_FOR_VALIDATION, found=len(validation))
    # Imported by name, since all recipes but `quick` load torch.
    module = import_module(f"inference.classifiers.recipes.{recipe}")
    run = Run(task, training, validation, seed, encoder, cache, progress, unlabelled)
    return _named(module.train(run), recipe)


def _named(classifier: Classifier, recipe: str) -> Classifier:
    classifier.details["recipe"] = recipe
    return classifier


def _train_detector(recipe: str, run: Run) -> Classifier:
    if recipe == "paper":
        return import_module("inference.timelines.paper").train(run)
    return import_module("inference.timelines.recipes").train(run, is_thorough=recipe == "best")


def check_enough_data(recipe: str, task: Task, training: Sequence[Example]) -> None:
    leans_on_starter = recipe == "quick" and task.starter
    needed = FEWEST_FOR_QUICK if recipe == "quick" else FEWEST_FOR_NETWORKS
    if task.is_timeline:
        needed = FEWEST_TIMELINES
    elif leans_on_starter:
        needed = 1
    if len(training) < needed:
        raise TooLittleData("examples", needed=needed, found=len(training))
    if not leans_on_starter and len({frozenset(example.labels) for example in training}) < 2:
        raise TooLittleData("variety")
