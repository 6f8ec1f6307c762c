"""Each language's cue words, compiled from `cues/`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

LANGUAGES = ("zh", "en", "es")


class Lexicon:
    def __init__(self, language: str) -> None:
        cues = tomllib.loads((files(__package__) / "cues" / f"{language}.toml").read_text("utf-8"))
        self.language = language
        self.is_spaced = language != "zh"
        self.writer_pronoun: str = cues.pop("writer_pronoun")

        numbers = cues.pop("numbers")
        counting = {word: value for value, word in enumerate(numbers["counting"].split())}
        self.values: dict[str, int] = counting | numbers["values"]
        self.scales: dict[str, int] = numbers["scales"]
        words = self._either(",".join([*self.values, *self.scales]))
        self.numeral = re.compile(rf"\d{{1,18}}(?:[.,]\d{{1,3}}){{0,5}}|{words}")
        # Digits may lead ("5 million") but never follow: "16 17" is two numbers.
        self.number = re.compile(
            rf"(?:{self.numeral.pattern})(?:{numbers['joiner']}{words}){{0,12}}"
        )

        self.modality = self._named(cues.pop("modality"))
        self.people = self._named(cues.pop("people"))
        self.units = self._named(cues.pop("units"))
        self.patterns = self._named({"writer_verb": "(?!)", **cues})

    def _named(self, lists: dict[str, str]) -> dict[str, re.Pattern[str]]:
        return {name: re.compile(self._either(listed)) for name, listed in lists.items()}

    def _either(self, listed: str) -> str:
        longest_first = sorted(map(str.strip, listed.split(",")), key=len, reverse=True)
        either = f"(?:{'|'.join(longest_first)})"
        return rf"\b{either}\b" if self.is_spaced else either


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)
