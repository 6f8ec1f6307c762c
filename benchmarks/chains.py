"""The chain proposer with labels given, and what pathways keep of real posts."""

import random
import zlib
from statistics import fmean

from benchmarks.corpora import json_lines, table
from benchmarks.homes import scratch_home
from inference.chains.links import Post
from inference.chains.proposer import shipped_proposer
from inference.sentences import sentences_of

ROOTS = {"situation": "a", "thought": "b", "reframe": "d"}
MIXED_POSTS = 2000


def _post(pieces, cut):
    """Return the post, and for each (row, column) the positions of its sentences."""
    sentences, roots, positions = [], [], []
    for row, column in pieces:
        own = cut(row[column])
        positions.append(set(range(len(sentences), len(sentences) + len(own))))
        sentences += own
        roots += [ROOTS[column]] * len(own)
    return Post(sentences, roots), positions


def joining(data):
    """With each situation and thought as one labelled unit, and then cut into sentences."""
    return {
        "whole": joined_rightly(data, "report", lambda text: [text]),
        "in_sentences": joined_rightly(data, "report", sentences_of),
    }


def joined_rightly(data, part, cut, proposer=None, cache=None):
    """Half of the situations were used to choose settings, and the other half only to report."""
    rows = [
        row
        for row in table(data / "reframing" / "reframing_dataset.csv", ",")
        if zlib.crc32(row["situation"].encode()) % 2 == (part == "report")
    ]
    proposer, chance, mixed = proposer or shipped_proposer(), random.Random(0), []
    while len(mixed) < MIXED_POSTS:
        two = chance.sample(rows, 2)
        if two[0]["situation"] != two[1]["situation"]:
            order = chance.sample(range(2), 2)
            pieces = [(row, "situation") for row in two] + [(two[at], "thought") for at in order]
            mixed.append((*_post(pieces, cut), order))
    proposals = proposer.propose([post for post, _, _ in mixed], cache)
    # A post that is left as one chain counts as wrong for both of its thoughts.
    joined = [
        any(thought | places[at] <= set(one) and not places[1 - at] & set(one) for one in chains)
        for (_, places, order), chains in zip(mixed, proposals, strict=True)
        for thought, at in zip(places[2:], order, strict=True)
    ]
    single = proposer.propose(
        [_post([(row, name) for name in ROOTS], cut)[0] for row in rows], cache
    )
    return {
        "thoughts_joined": round(fmean(joined), 4),
        "mixed_posts_split": round(fmean(len(chains) > 1 for chains in proposals), 4),
        "single_posts_kept": round(fmean(len(chains) == 1 for chains in single), 4),
        "rows": len(rows),
    }


def flagged_sentences(data):
    file = data / "beliefs" / "test.jsonl"
    with scratch_home() as pathways:
        pathways("screen", file, "--output", pathways.folder / "screened")
        pathways("pathway", file, "--output", pathways.folder / "drawn")
        screened, drawn = (json_lines(pathways.folder / name) for name in ("screened", "drawn"))
        return kept_in(drawn, screened) | {"seconds": round(pathways.seconds)}


def kept_in(drawn, screened):
    def is_quoted(text, row):
        return any(
            all(letter in (wanted, "█") for letter, wanted in zip(summary[at:], text, strict=False))
            for chain in row["chains"]
            for summary in filter(None, chain["summary"].values())
            for at in range(len(summary) - len(text) + 1)
        )

    kept = [
        is_quoted(unit["text"], row)
        for row, verdict in zip(drawn, screened, strict=True)
        for unit in row["units"]
        if any(start < unit["end"] and unit["start"] < end for start, end in verdict["spans"])
    ]
    return {
        "posts": len(drawn),
        "flagged_sentences": len(kept),
        "missing": kept.count(False),
        "posts_split": round(fmean(len(row["chains"]) > 1 for row in drawn), 3),
    }


ROWS = {"chains": joining, "pathway-keeps-flags": flagged_sentences}
