"""Chinese names and nicknames: where a name explains the characters better than words do.

Names have no capitals or spaces, and most are in no dictionary. jieba's dictionary gives both
sides of the comparison: how common each word is, and which characters its names are made of.
Every way of cutting a run into words and names is weighed, so a doubtful edge is covered too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from math import exp
from pathlib import Path

from opencc import OpenCC

from inference.names.readable import listed
from inference.scripts import HAN

LONGEST_WORD = 6
LONGEST_RUN = 38  # The chances of a longer one could underflow.
# A character is masked if it is this likely to be part of a name; less will do at a name's edge.
DOUBT, EDGE_DOUBT = 0.2, 0.005
# Log-odds, before its characters are looked at, of a name of each shape starting at any place.
FULL_NAME, SHORT_NAME, GIVEN_NAME, DOUBLED, WITH_AFFIX = -2.0, -4.5, -5.0, -9.0, -7.0
CUED = 10  # How much likelier a name is beside a title, or after a word such as "called".
MOST_ABOVE_CHANCE = 4.0  # A listed "name" that is this much commoner than its parts is a word.
# The dictionary's names are few and old. These widen what they foretell.
RARE_SURNAMES, MODERN_NAMES, FLATTENING, ANY_CHARACTER = 0.3, 0.2, 0.7, 3e-5
SPOKEN = 0.3  # The weight of everyday speech beside the dictionary.
COMMON_SURNAME = 0.008  # A pair that starts with one may be a fictional post's own name.
_TITLE = re.compile(
    "[哥姐爷叔姨总]|老师|老板|先[生森]|小姐|女士|医生|大夫|主任|经理|同学|童鞋|姐姐|哥哥|妹妹|弟弟|阿姨"
)
_CUE_BEFORE = re.compile(
    "(?:叫|我是|同学|同事|朋友|室友|闺蜜|儿子|女儿|老公|老婆|男友|女友|亲爱的)\\Z"
)
_RUN = re.compile(f"[{HAN}]{{2,{LONGEST_RUN}}}")
# A foreign name in full, whose parts are joined by a dot and spelt in characters kept for sounds.
_SOUND = "[阿埃艾爱安奥巴拜班邦保鲍贝本比彼宾波伯博布查茨达戴丹道德登迪蒂丁顿多厄恩尔法凡菲费芬夫弗福盖甘戈格根古哈海汉赫亨华霍基吉加杰捷金卡凯坎康考柯科克肯库拉莱兰朗劳勒雷里理丽利莉莲列林琳卢鲁露伦罗洛马玛迈麦曼梅门蒙米密摩莫默姆穆娜纳奈南内尼妮涅宁纽努诺欧帕佩彭皮珀普齐奇契恰乔切琼丘瑞萨塞赛桑瑟森沙莎舍圣施史斯丝松苏索塔泰坦汤特提廷图托瓦万威韦维温文翁沃乌西希锡夏谢辛休雪逊雅亚扬耶叶伊因英尤约泽扎詹珍芝朱兹佐]"
_FOREIGN = re.compile(f"{_SOUND}{{2,6}}(?:[·．•]{_SOUND}{{2,6}})+")
_convert = cache(OpenCC("t2s").convert)


class _Lexicon:
    def __init__(self) -> None:
        entries = _dictionary()
        total = sum(count for _, count, _ in entries)
        self.unknown = 1 / total
        self.words = {word: count / total for word, count, _ in entries}
        people = import_module("faker.providers.person.zh_CN").Provider
        names = [word for word, _, tag in entries if tag in ("nr", "nrfg") and len(word) == 3]
        known = [name for name in names if name[0] in people.last_names]
        self.surname = _blend(
            (1 - RARE_SURNAMES, Counter(people.last_names)),
            (RARE_SURNAMES, Counter(name[0] for name in names)),
        )
        given = Counter("".join(name[1:] for name in known))
        flattened = Counter({key: round(10 * count**FLATTENING) for key, count in given.items()})
        self.given = _blend(
            (1 - MODERN_NAMES, flattened), (MODERN_NAMES, Counter("".join(people.first_names)))
        )
        tagged = {
            word
            for word, _, tag in entries
            if len(word) > 1 and tag.startswith("nr") and self._is_name(word, tag)
        }
        spoken = {
            piece: share
            for piece, share in _spoken().items()
            if len(piece) == 1 or self.surname.get(piece[0], 0) < COMMON_SURNAME
        }
        self.listed = {
            word
            for word in {*tagged, *known} - listed("chinese")
            if not spoken.keys() >= set(_pairs(word))
        }
        for piece, share in spoken.items():
            self.words[piece] = self.words.get(piece, 0) + share
        self.words |= dict.fromkeys(listed("chinese"), exp(-7))

    def _is_name(self, word: str, tag: str) -> bool:
        if tag == "nrt" or len(word) > 3:
            return len(word) > 2 and tag != "nr"
        chance = max((odds for size, odds in self.shapes(word, 0) if size == len(word)), default=0)
        return chance * exp(MOST_ABOVE_CHANCE + 4 * (len(word) - 2)) > self.words[word]

    def _given(self, character: str) -> float:
        return self.given.get(character, 0) + ANY_CHARACTER if character else 0

    def shapes(self, run: str, at: int) -> Iterator[tuple[int, float]]:
        """Yield the length and probability of each name that could start here."""
        first, second, third = (run[place : place + 1] for place in range(at, at + 3))
        surname, given, following = (
            self.surname.get(first, 0),
            self._given(first),
            self._given(second),
        )
        yield 3, exp(FULL_NAME) * surname * following * self._given(third)
        yield 2, (exp(SHORT_NAME) * surname + exp(GIVEN_NAME) * given) * following
        if first == second:
            yield 2, exp(DOUBLED) * given
        if second == third and third:
            yield 3, exp(DOUBLED + 1) * (surname + 0.1 * (first == "小")) * following
        if first in "小阿老" and second:
            odds = exp(WITH_AFFIX) * (self.surname.get(second, 0) + following * (first != "老"))
            yield 2, odds
            if third == "子":
                yield 3, odds / 4
        if title := _TITLE.match(run, at + 1):
            yield (
                1 + len(title[0]),
                exp(WITH_AFFIX - 1) * (surname + given * (title[0] in "哥姐爷")),
            )


_lexicon = cache(_Lexicon)


def _dictionary() -> list[tuple[str, int, str]]:
    """Read directly: jieba's own loader leaves a cache in the shared temporary folder."""
    package = find_spec("jieba")
    assert package and package.origin
    lines = Path(package.origin).with_name("dict.txt").read_text("utf-8").splitlines()
    return [(word, int(count), tag) for word, count, tag in map(str.split, lines)]


def _spoken() -> dict[str, float]:
    """How often characters and pairs of them occur in our fictional posts.

    The dictionary was counted in newspapers and novels, so it finds much of everyday speech strange.
    """
    files = Path(__file__).parents[1].glob("starter_examples/*.zh.t*")
    runs = [_simplified(run) for file in files for run in _RUN.findall(file.read_text("utf-8"))]
    pairs = Counter(pair for run in runs for pair in _pairs(run))
    return _blend((SPOKEN, Counter("".join(runs))), (SPOKEN, pairs))


def _pairs(run: str) -> Iterator[str]:
    return map("".join, pairwise(run))


def _blend(*parts: tuple[float, Counter[str]]) -> dict[str, float]:
    """Each key's share of its counts, weighted and summed."""
    shares: dict[str, float] = defaultdict(float)
    for weight, counts in parts:
        scale = weight / counts.total()
        for key, count in counts.items():
            shares[key] += count * scale
    return shares


def _simplified(run: str) -> str:
    """Character by character, so that no offset moves."""
    return "".join(_convert(character)[0] for character in run)


def chinese_names(text: str) -> list[tuple[int, int]]:
    marks = [" "] * len(text)
    for run in _RUN.finditer(text):
        chances = _name_chances(_simplified(run[0]))
        marks[run.start() : run.end()] = (
            "x" if chance >= DOUBT else "?" if chance >= EDGE_DOUBT else " " for chance in chances
        )
    names = [name.span() for name in re.finditer(r"\??xx+\??", "".join(marks))]
    return names + [name.span() for name in _FOREIGN.finditer(text)]


def _name_chances(run: str) -> list[float]:
    """Each character's probability of being in a name, by the forward-backward algorithm."""
    lexicon = _lexicon()
    steps: list[tuple[int, int, float, bool]] = []
    for at in range(len(run)):
        steps.append((at, at + 1, lexicon.words.get(run[at], lexicon.unknown), False))
        for end in range(at + 2, min(at + LONGEST_WORD, len(run)) + 1):
            if (word := run[at:end]) in lexicon.words:
                steps.append((at, end, lexicon.words[word], word in lexicon.listed))
        for size, odds in lexicon.shapes(run, at):
            if odds:
                title = _TITLE.match(run, at + size)
                is_cued = _CUE_BEFORE.search(run, max(at - 3, 0), at) or (
                    title and len(title[0]) > 1
                )
                steps.append((at, at + size, odds * (CUED if is_cued else 1), True))
    before, after = [1.0] + [0.0] * len(run), [0.0] * len(run) + [1.0]
    for start, end, odds, _ in steps:
        before[end] += before[start] * odds
    for start, end, odds, _ in reversed(steps):
        after[start] += odds * after[end]
    chances = [0.0] * len(run)
    for start, end, odds, is_name in steps:
        for at in range(start, end) if is_name else ():
            chances[at] += before[start] * odds * after[end] / before[-1]
    return chances
