"""One spelling for what people type in several, so that a model need learn each thing once."""

import re
import unicodedata

from opencc import OpenCC

_SIMPLIFIER = OpenCC("t2s")
_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Lower case, with no accents, and in Simplified Chinese."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'"))).lower()
    return _SIMPLIFIER.convert(unicodedata.normalize("NFC", bare))
