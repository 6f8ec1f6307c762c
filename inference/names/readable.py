"""Words that look like names and that labels depend on: conditions, medicines, kin and everyday words."""

import re
from functools import cache
from pathlib import Path

# The stems of generic names, and the endings of conditions.
_CLINICAL = re.compile(
    r"""\w{2,}(?:
        [ao]z[eo](?:pam|lam) | azolam | (?:ox|ap|az|am|ac|ad|yl|ip|ol)?etin[ea] | (?:api|azi|axi|ylli|tyli|prami|tami|igi)n[ea]
      | (?:id|od|ir|cl|ad)on[ea] | opram | azole? | olol | idol | idate | (?:pent|cill|myc|stat|form)ina?
      | (?:ph|f)renia | (?:ph|f)obia | thymia | itis | osis | algia | philia | lepsy | somnia | phoria
    )""",
    re.VERBOSE,
)


@cache
def listed(name: str) -> frozenset[str]:
    lines = (
        Path(__file__).with_name("words").joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    )
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_readable(word: str) -> bool:
    """For a word in Latin letters and lower case."""
    return bool({word, word.removesuffix("s")} & listed("readable"))


def is_clinical(word: str) -> bool:
    """A guess, so a known first name or a title overrules it."""
    return bool(_CLINICAL.fullmatch(word))
