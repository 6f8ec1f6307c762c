"""Everything that is masked: what patterns find, and personal names."""

import re
from collections.abc import Sequence

from annotator.domain.posts.languages import language_of
from annotator.domain.privacy.masking import Identifier, find_identifiers, masked, merged
from annotator.pipelines.explaining import explained
from inference.names.chinese import chinese_names
from inference.names.latin import borrowed_names, latin_names

MOST_REPEATED_NAMES = 100


def identifiers_in(texts: Sequence[str], languages: Sequence[str] = ()) -> list[list[Identifier]]:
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
        named = [Identifier(*span, "name") for span in [*spans, *_repeats(text, spans)]]
        found.append(merged([*find_identifiers(text), *named]))
    return found


def _repeats(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A name that was recognised once is a name wherever it stands in that post."""
    names = sorted({text[start:end] for start, end in spans if end - start > 1})
    return [
        match.span()
        for name in names[:MOST_REPEATED_NAMES]
        if text.count(name) > 1
        for match in re.finditer(f"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text)
    ]


def masked_texts(texts: Sequence[str], languages: Sequence[str] = ()) -> list[str]:
    return list(map(masked, texts, identifiers_in(texts, languages), strict=False))


def masked_text(text: str) -> str:
    return masked_texts([text])[0] if text else ""
