"""What is drawn of a pathway, alike on a page, in a picture and on a sheet."""

from collections.abc import Mapping
from typing import NamedTuple

from annotator.domain.pathways.parts import Pathway, Place, Sentence
from annotator.domain.studies.schemes import Label, SchemeTree
from inference.sentences import sentences_of
from inference.summaries.extractive import quoted


class Box(NamedTuple):
    place: Place
    label: Label
    sentences: list[Sentence]
    statements: list[str]  # Apart, since quotations run together would read as one thought.
    absence: str = ""  # With no sentences: "missing", "undisputed" or "unsuggested".

    @property
    def subtypes(self) -> list[str]:
        keys = (key for sentence in self.sentences for key in sentence.keys)
        return [key for key in dict.fromkeys(keys) if key != self.place.part]


class DrawnChain(NamedTuple):
    number: int  # From 1.
    boxes: list[Box]


class Diagram(NamedTuple):
    chains: list[DrawnChain]
    flagged: list[Sentence]  # Shown above the chains, whatever their labels and the summaries.
    language: str


def diagram_of(
    pathway: Pathway,
    tree: SchemeTree,
    summaries: Mapping[Place, str] | None = None,
    *,
    is_suggested: bool = False,
) -> Diagram:
    """A part that is given no summary quotes its key sentences."""

    def box(chain: int, label: Label) -> Box:
        place = Place(chain, label.key)
        if place in pathway.parts:
            statements = sentences_of((summaries or {}).get(place, "")) or [
                text for text, _ in quoted(pathway.passage(place)).statements
            ]
            return Box(place, label, pathway.parts[place], statements)
        is_undisputed = label.key == "d" and Place(chain, "b") in pathway.parts
        absence = "undisputed" if is_undisputed else "missing"
        return Box(place, label, [], [], "unsuggested" if is_suggested else absence)

    chains = [
        DrawnChain(at + 1, [box(at, root) for root in tree.children()])
        for at in range(len(pathway.drawn_chains))
    ]
    return Diagram(chains, [one for one in pathway.sentences if one.is_flagged], pathway.language)
