"""A study's labelling prompt under one strategy. Its examples come from the training split only."""

import random
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from django.db import transaction

from annotator.models import Study
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.learning.classifying import split_units, task_for
from annotator.queries.datasets import study_rows
from annotator.queries.llm import (
    EXAMPLES_PER_LABEL,
    NEAREST_EXAMPLES,
    current_prompt,
    guide_lines,
)
from inference.classifiers import Example
from inference.encoders.embeddings import embed
from inference.language_models.labelling import STRATEGIES, labelling_request
from inference.language_models.requests import Request

MOST_CANDIDATES = 5000


class Prompter:
    def __init__(self, study: Study, strategy: str, per_label: int = EXAMPLES_PER_LABEL) -> None:
        self.study, self.strategy, self.per_label = study, strategy, per_label
        self.prompt = current_prompt(study, strategy)
        self.task = task_for(study.tree)

    def request(self, sentences: Sequence[str], language: str) -> Request:
        kind = STRATEGIES[self.strategy].examples
        examples = self._nearest(sentences) if kind == "nearest" else self._drawn if kind else []
        guide = guide_lines(self.study, self.strategy, language)
        return labelling_request(
            self.task, sentences, wording=self.prompt.text, guide=guide, examples=examples
        )

    @cached_property
    def _candidates(self) -> list[Example]:
        with transaction.atomic():
            rows = study_rows(self.study, is_final_only=True, shows_open_answers=False)
            examples = split_units(rows)[0]["train"].examples
        return random.Random(0).sample(examples, min(len(examples), MOST_CANDIDATES))

    @cached_property
    def _drawn(self) -> list[Example]:
        drawn = (
            example
            for key in self.task.keys
            for example in [each for each in self._candidates if key in each.labels][
                : self.per_label
            ]
        )
        return list(dict.fromkeys(drawn))

    @cached_property
    def _vectors(self) -> np.ndarray:
        return embed(
            [example.text.text for example in self._candidates],
            StoredVectors(self.study.project_id),
        )

    def _nearest(self, sentences: Sequence[str]) -> list[Example]:
        if not self._candidates:
            return []
        closeness = (self._vectors @ embed(sentences, StoredVectors(self.study.project_id)).T).max(
            axis=1
        )
        return [self._candidates[at] for at in np.argsort(closeness)[-NEAREST_EXAMPLES:]]
