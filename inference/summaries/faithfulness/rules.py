"""Changes of meaning that leave most words in place, which entailment models often let through.

Each rule compares a statement with its evidence and yields the words that differ on both sides.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from inference.summaries.faithfulness.reading import WRITER, Cue, Quantity, Reading

Sources = Sequence[Reading]


class Quote(NamedTuple):
    sentence: int
    start: int
    end: int


class Change(NamedTuple):
    start: int
    end: int
    evidence: Quote | None  # None where the source has nothing of the kind.


# A summary may say "my parents" for "my mother", but not the reverse.
_WIDER = {
    "parent": {"mother", "father", "stepparent"},
    "sibling": {"sister", "brother"},
    "child": {"son", "daughter"},
    "partner": {"husband", "wife"},
}
_WIDER["family"] = {"parent", "sibling", "child", "grandmother", "grandfather", "aunt", "uncle"}
_WIDER["family"] |= {"in_law"}.union(*_WIDER.values())


def _quote(source: Reading, first: Cue | Quantity, last: Cue | None = None) -> Quote:
    return Quote(source.position, first.start, (last or first).end)


def _uses(word: Cue, sources: Sources) -> list[tuple[Reading, Cue]]:
    return [(source, use) for source in sources for use in source.content if use.name == word.name]


def _negated(reading: Reading) -> dict[Cue, Cue]:
    """The words that a negation bears on, each with that negation."""
    return {word: cue for cue in reading.negations for word in reading.after(cue)[:2]}


def _is_affirmed(reading: Reading, word: Cue) -> bool:
    return not reading.beside(word, [*reading.negations, *reading.cues("lack")])


def negation(statement: Reading, sources: Sources) -> Iterator[Change]:
    for word, cue in _negated(statement).items():
        uses = _uses(word, sources)
        if uses and all(_is_affirmed(*use) for use in uses):
            yield Change(cue.start, word.end, _quote(*uses[0]))
    denied = {source: _negated(source) for source in sources}
    for word in statement.content:
        uses = _uses(word, sources)
        is_denied = uses and all(use in denied[source] for source, use in uses)
        if is_denied and _is_affirmed(statement, word):
            source, use = uses[0]
            yield Change(word.start, word.end, _quote(source, denied[source][use], use))


def modality(statement: Reading, sources: Sources) -> Iterator[Change]:
    hedged = {
        source: {word: cue for cue in reversed(source.hedges) for word in source.after(cue)}
        for source in sources
    }
    for word in statement.content:
        uses = _uses(word, sources)
        if not uses or any(use not in hedged[source] for source, use in uses):
            continue
        source, use = uses[0]
        is_hedged = any(statement.clause(cue) <= statement.clause(word) for cue in statement.hedges)
        # "Does not want to meet people" may fairly become "avoids people".
        if not is_hedged and (_is_affirmed(statement, word) or _is_affirmed(source, use)):
            yield Change(word.start, word.end, _quote(source, hedged[source][use], use))

    # A wish, a plan and an attempt are different levels of risk.
    said = [(source, cue) for source in sources for cue in source.hedges]
    for cue in statement.hedges:
        if cue.name in {"plan", "attempt"} and all(cue.name != other.name for _, other in said):
            for source, wish in said:
                if wish.name == "wish":
                    yield Change(cue.start, cue.end, _quote(source, wish))


def number(statement: Reading, sources: Sources) -> Iterator[Change]:
    given = [(source, quantity) for source in sources for quantity in source.quantities]
    for start, end, value, unit in statement.quantities:
        is_given = any(
            other.value == value and (other.unit == unit or not other.unit or not unit)
            for _, other in given
        )
        rivals = [pair for pair in given if pair[1].unit == unit or pair[1].value == value]
        # "One" is mostly an article, so it counts only against another length of time.
        if not is_given and (value != 1 or (unit and rivals)):
            yield Change(start, end, _quote(*rivals[0]) if rivals else None)

    partial = [_quote(source, cue) for source in sources for cue in source.cues("partial")]
    if partial and not any(source.cues("universal") for source in sources):
        for cue in statement.cues("universal"):
            yield Change(cue.start, cue.end, partial[0])


def _can_mean(said: str, meant: str) -> bool:
    return said == meant or meant in _WIDER.get(said, ())


def _actors(reading: Reading) -> dict[Cue, Cue]:
    """The word that follows the person who opens a clause, which is mostly what they did."""
    actors = {
        word: Cue(word.start, word.start, WRITER)
        for word in reading.content
        if reading.is_writers_verb(word)
    }
    for person in reading.people:
        clause = reading.beside(person, [*reading.content, *reading.cues("passive")])
        following = reading.after(person)
        if following and min(clause) == following[0] and all(c.name != "passive" for c in clause):
            # In 我妈妈 the second person is the actor; in 妈妈对我 she still is.
            earlier = actors.get(following[0])
            if not earlier or (earlier.name == WRITER and earlier.end <= person.start):
                actors[following[0]] = person
    return actors


def _acts_on_writer(reading: Reading, person: Cue) -> bool:
    objects = reading.beside(person, reading.cues("writer_as_object"))
    return person in _actors(reading).values() and any(cue.start >= person.end for cue in objects)


def _is_acted_on(reading: Reading, person: Cue) -> bool:
    cues = reading.beside(person, reading.cues("passive", "writer_as_object"))
    is_late = any(word.start < person.start for word in reading.beside(person, reading.content))
    return is_late and not any(cue.name == "passive" or cue.start >= person.end for cue in cues)


def person(statement: Reading, sources: Sources) -> Iterator[Change]:
    named = [(source, cue) for source in sources for cue in source.people if cue.name != WRITER]
    for cue in statement.people:
        if cue.name == WRITER:
            continue
        same = [pair for pair in named if _can_mean(cue.name, pair[1].name)]
        if not same:
            yield Change(cue.start, cue.end, _quote(*named[0]) if named else None)
        elif _acts_on_writer(statement, cue) and all(_is_acted_on(*pair) for pair in same):
            yield Change(cue.start, cue.end, _quote(*same[0]))

    did = [(source, word, actor) for source in sources for word, actor in _actors(source).items()]
    for word, actor in _actors(statement).items():
        doers = [(source, doer, deed) for source, deed, doer in did if deed.name == word.name]
        if doers and not any(_can_mean(actor.name, doer.name) for _, doer, _ in doers):
            yield Change(actor.start, word.end, _quote(*doers[0]))


def _links(reading: Reading) -> Iterator[tuple[Cue, set[str], set[str]]]:
    """Each causal word, with the stems of its cause and of its effect."""
    for cue in reading.cues("cause_follows", "effect_follows"):
        before = {word.name for word in reading.content if word.start < cue.start}
        after = {word.name for word in reading.content if word.start > cue.start}
        if cue.name == "effect_follows":
            yield cue, before, after
        elif before:
            yield cue, after, before
        else:  # "Because X, Y"
            reason = {word.name for word in reading.after(cue)}
            yield cue, reason, after - reason


def cause(statement: Reading, sources: Sources) -> Iterator[Change]:
    stated = [(source, *link) for source in sources for link in _links(source)]
    for cue, reason, effect in _links(statement):
        if not stated and not any(source.cues("link") for source in sources):
            yield Change(cue.start, cue.end, None)
        for source, source_cue, source_reason, source_effect in stated:
            kept = len(reason & source_reason) + len(effect & source_effect)
            swapped = len(reason & source_effect) + len(effect & source_reason)
            if swapped > kept:
                yield Change(cue.start, cue.end, _quote(source, source_cue))


RULES: dict[str, Callable[[Reading, Sources], Iterator[Change]]] = {
    rule.__name__: rule for rule in (negation, modality, number, person, cause)
}
