"""Chinese names and nicknames: where a name explains the characters better than words do.

Names have no capitals or spaces, and most are in no dictionary. jieba's dictionary gives both
sides of the comparison: how common each word is, and which characters its names are made of.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from math import inf, log
from pathlib import Path

from inference.scripts import HAN

LONGEST_WORD = 5
# Log-odds, before its characters are looked at, of a name of each shape starting at any place.
FULL_NAME, SHORT_NAME, GIVEN_NAME, DOUBLED, WITH_AFFIX = -3.0, -4.5, -6.0, -9.0, -7.0
MOST_ABOVE_CHANCE = 4.0  # A listed "name" that is this much commoner than its parts is a word.
PREFIXES = ("小", "阿", "老")
TITLES = "哥 姐 爷 叔 姨 少 总 子 儿 老师 先生 小姐 女士 医生 大夫 主任 经理 同学 阿姨".split()
# The dictionary lists these as names, or their characters look like one. Labels depend on them.
WORDS = """
    谢谢 宝宝 安全感 宁静 关怀 白白 老公 老婆 老爹 老妈 老爸 小姐 童鞋 智慧 明白 白痴 解脱 安静 祝福
    舍曲林 安眠药 帕罗西汀 文拉法辛 喹硫平 奥氮平 劳拉西泮 阿普唑仑 艾司唑仑 碳酸锂 氟西汀 度洛西汀
    家里人 小丑 老天 小姐姐 帅哥 原以为 亲亲 刀刀 小狗 荷尔蒙 朗朗上口 宝贝儿 艾特
    饭饭 走饭 晚安 早安 闺蜜 微博 抑郁 焦虑 自残 割腕 烧炭 许愿 孤单 迷茫 温暖 温柔 呵呵 哈哈 嘻嘻
""".split()
_RUN = re.compile(f"[{HAN}]{{2,}}")


class _Lexicon:
    def __init__(self) -> None:
        # Read directly: jieba's own loader leaves a cache in the shared temporary folder.
        package = find_spec("jieba")
        assert package and package.origin
        lines = Path(package.origin).with_name("dict.txt").read_text("utf-8").splitlines()
        entries = [(word, int(count), tag) for word, count, tag in map(str.split, lines)]
        total = sum(count for _, count, _ in entries)
        self.unknown = log(1 / total)
        self.words = {word: log(count / total) for word, count, _ in entries}
        names = [word for word, _, tag in entries if tag in ("nr", "nrfg") and len(word) == 3]
        self.surname = _log_shares(Counter(name[0] for name in names), fewest=12)
        self.given = _log_shares(Counter("".join(name[1:] for name in names)), fewest=2)
        self.listed = {
            word
            for word, _, tag in entries
            if len(word) > 1 and tag.startswith("nr") and self._is_name(word, tag)
        } - set(WORDS)
        self.words |= dict.fromkeys(WORDS, -7.0)

    def _is_name(self, word: str, tag: str) -> bool:
        if tag == "nrt" or len(word) > 3:
            return len(word) > 2 and tag != "nr"
        chance = max(
            (odds for size, odds in self.shapes(word, 0) if size == len(word)), default=-inf
        )
        return self.words[word] - chance < MOST_ABOVE_CHANCE + 4 * (len(word) - 2)

    def shapes(self, run: str, at: int) -> Iterator[tuple[int, float]]:
        """Yield the length and log-probability of each name that could start here."""
        first, second, third = (run[place : place + 1] for place in range(at, at + 3))
        surname, given = self.surname.get(first, -inf), self.given.get(first, -inf)
        following = self.given.get(second, -inf)
        yield 3, FULL_NAME + surname + following + self.given.get(third, -inf)
        yield 2, max(SHORT_NAME + surname, GIVEN_NAME + given) + following
        if first == second:
            yield 2, DOUBLED + given
        if first in PREFIXES:
            yield 2, WITH_AFFIX + max(following, self.surname.get(second, -inf))
        if run.startswith(_TITLES, at + 1):
            title = next(title for title in TITLES if run.startswith(title, at + 1))
            yield 1 + len(title), WITH_AFFIX - 1 + max(surname, given)


_TITLES = tuple(TITLES)
_lexicon = cache(_Lexicon)


def _log_shares(counts: Counter[str], fewest: int) -> dict[str, float]:
    total = counts.total()
    return {key: log(count / total) for key, count in counts.items() if count >= fewest}


def chinese_names(text: str) -> list[tuple[int, int]]:
    return [
        (run.start() + start, run.start() + end)
        for run in _RUN.finditer(text)
        for start, end in _names_in(run[0])
    ]


def _names_in(run: str) -> Iterator[tuple[int, int]]:
    """Take the likeliest cut of the run into words and names."""
    lexicon = _lexicon()
    best: list[tuple[float, int, bool]] = [(0.0, 0, False)] * (len(run) + 1)
    for at in reversed(range(len(run))):
        options = [(lexicon.unknown + best[at + 1][0], 1, False)]
        for size in range(1, min(LONGEST_WORD, len(run) - at) + 1):
            if (word := run[at : at + size]) in lexicon.words:
                odds = lexicon.words[word] + best[at + size][0]
                options.append((odds, size, word in lexicon.listed))
        options += [
            (odds + best[at + size][0], size, True)
            for size, odds in lexicon.shapes(run, at)
            if odds > -inf
        ]
        best[at] = max(options)
    at = 0
    while at < len(run):
        _, size, is_name = best[at]
        if is_name:
            yield at, at + size
        at += size
