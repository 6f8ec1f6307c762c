"""Everything that is masked: what patterns find, and personal names."""

import re
from collections.abc import Callable, Sequence
from uuid import UUID

from annotator.domain.posts.languages import language_of
from annotator.domain.privacy.masking import (
    Identifier,
    find_identifiers,
    hidden,
    masked,
    merged,
    overlaid,
    phrase_pattern,
)
from annotator.models import Post
from annotator.pipelines.explaining import explained
from annotator.queries.privacy.masks import hand_masked, hand_masked_anywhere, never_masked
from inference.names.chinese import chinese_names
from inference.names.latin import borrowed_names, latin_names

MOST_REPEATED_NAMES = 100


def identifiers_in(
    texts: Sequence[str], languages: Sequence[str] = (), spared: Sequence[str] = ()
) -> list[list[Identifier]]:
    """With no recogniser this refuses, so that no post is ever shown with its names."""
    given = languages or [""] * len(texts)
    languages = [code or language_of(text) for text, code in zip(texts, given, strict=True)]
    latin = [at for at, code in enumerate(languages) if code != "zh"]
    with explained():
        names = latin_names([texts[at] for at in latin], [languages[at] for at in latin])
    recognised = dict(zip(latin, names, strict=True))
    found = []
    for at, text in enumerate(texts):
        spans = chinese_names(text) + (recognised[at] if at in recognised else borrowed_names(text))
        spans = _without(text, [*spans, *_repeats(text, spans)], spared)
        named = [Identifier(*span, "name") for span in spans]
        found.append(merged([*find_identifiers(text), *named]))
    return found


def _without(
    text: str, spans: list[tuple[int, int]], spared: Sequence[str]
) -> list[tuple[int, int]]:
    """Only a name that lies wholly inside a spared phrase is dropped: "Hope", but not "Hope Okafor"."""
    kept = [
        match.span()
        for phrase in spared
        if spans
        for match in phrase_pattern(phrase).finditer(text)
    ]
    return [
        (start, end)
        for start, end in spans
        if not any(first <= start and end <= last for first, last in kept)
    ]


def _repeats(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A name that was recognised once is a name wherever it stands in that post."""
    names = sorted({text[start:end] for start, end in spans if end - start > 1})
    return [
        match.span()
        for name in names[:MOST_REPEATED_NAMES]
        if text.count(name) > 1
        for match in re.finditer(f"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text)
    ]


def masked_texts(
    texts: Sequence[str], languages: Sequence[str] = (), spared: Sequence[str] = ()
) -> list[str]:
    """For texts that belong to no project."""
    return list(map(masked, texts, identifiers_in(texts, languages, spared), strict=False))


def masked_text(text: str) -> str:
    return masked_texts([text])[0] if text else ""


def masked_posts(
    project_id: UUID, posts: Sequence[Post], texts: Sequence[str], languages: Sequence[str] = ()
) -> list[str]:
    """Mask each post's text as its project has decided."""
    automatic = masked_texts(texts, languages, never_masked(project_id))
    # Over the original, where an automatic mask cannot have broken up a phrase.
    by_hand = map(hidden, texts, hand_masked(posts), strict=True)
    return list(map(overlaid, automatic, by_hand, strict=True))


def masked_about(post: Post, text: str) -> str:
    """For what is written about a post and leaves with it, such as a summary."""
    return masked_posts(post.project_id, [post], [text])[0]


def project_masker(project_id: UUID) -> Callable[[str], str]:
    """For texts of no stored post, so with anyone's masks by hand. The function makes no query."""
    spared, phrases = never_masked(project_id), hand_masked_anywhere(project_id)
    return lambda text: (
        text and overlaid(masked_texts([text], spared=spared)[0], hidden(text, phrases))
    )
