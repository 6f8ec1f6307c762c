"""Find the identifiers that have a pattern, and cover spans up.

Chinese puts no spaces around these, so the patterns spell out Latin letters and never use \\b.
Every repeat is bounded or starts only at the edge of its run, which keeps the time linear.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from annotator.domain.privacy.addresses import ADDRESS, ADDRESS_HINT, CODE, CODE_HINT
from inference.scripts import HAN

MASK = "█"
WITHHELD = "░"  # Stands for each character of a text that its reader may not see.


class Identifier(NamedTuple):
    start: int
    end: int
    # "email", "link", "handle", "phone", "address", "name", "number" (a card, an ID) or "other".
    kind: str


_LATIN = "A-Za-z0-9À-ÖØ-öø-ÿ"
_PATH = rf"[{_LATIN}!#-&(-;=?-Z_~]*[{_LATIN}/=_#-]"
_SITE = rf"(?:[{_LATIN}-]{{1,63}}+\.){{1,5}}"
_EMAIL = re.compile(
    rf"""(?<![{_LATIN}._%+-])[._%+-]*+(?P<found>[{_LATIN}._%+-]++(?:
        [@＠]{_SITE}[a-z]{{2,24}}
      | [@＠](?:gmail|hotmail|outlook|yahoo|qq|163|126)(?![{_LATIN}])
      | [ ]?(?:[@＠]|[(\[](?:at|arroba)[)\]]|[ ]arroba[ ]|[ ]at(?=[ ]\w{{1,30}}[ ]dot[ ]))[ ]?
        [a-z0-9-]{{1,63}}[ ]?(?:[.。点]|[(\[]?(?:dot|punto)[)\]]?)[ ]?(?:com|net|org|edu|cn|es)
        (?![{_LATIN}])
    ))""",
    re.VERBOSE | re.IGNORECASE,
)
_EMAIL_HINT = re.compile(r"[@＠]|at[)\]]|arroba| dot ")
# Endings that are also words ("triste.es", "help.me") count as a link only with a path.
_LINK = re.compile(
    rf"""(?P<found>
        (?:https?://|(?<![{_LATIN}])www\.){_PATH}
      | (?<![{_LATIN}.-]){_SITE}(?:
            (?:com|org|net|edu|gov|cn|io|uk|mx)(?![{_LATIN}])(?:\.[a-z]{{2}}(?![{_LATIN}]))?
            (?:/{_PATH})?
          | (?:me|es|ly|be|co|tv|gg|gl|ee|cc|ar|cl|app|info|link)/{_PATH}
        )
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_LINK_HINT = re.compile(
    r"://|www\.|\.(?:com|org|net|edu|gov|cn|io|uk|mx|[a-z]{2,4}/)",
)
_NAME = rf"[{_LATIN}_](?:[{_LATIN}_.-]{{0,38}}[{_LATIN}_])?"
_WEIBO_NAME = rf"[{_LATIN}{HAN}_·-]"
# Weibo ends a name with a space or colon. Without one its end is a guess, and a long guess would
# hide what the writer went on to say.
_HANDLE = re.compile(
    rf"""(?P<found>
        (?:(?<![{_LATIN}])[@＠]|[@＠](?=[{HAN}]))
        (?!\d{{1,2}}(?::\d\d|[ ]?[ap]m|点)?(?![{_LATIN}_])(?:(?<!\d)|(?![{HAN}])))
        (?:{_WEIBO_NAME}{{1,20}}+(?=[\s:：@])|(?=[{_LATIN}_.]{{4}}){_NAME}
          |{_WEIBO_NAME}{{1,12}}+(?!{_WEIBO_NAME})|{_WEIBO_NAME}{{1,8}})
      | (?<![{_LATIN}/])/?u/[A-Za-z0-9_-]{{3,20}}
    )""",
    re.VERBOSE,
)
_ACCOUNT = re.compile(
    rf"""(?:微信|薇信|威信|抖音|小红书|扣扣|企鹅|加v|(?<![a-z])(?:[vw]x|qq))
        (?:号码?|id)?[ ]?[是为:：]?[ ]?(?P<found>(?=[a-z0-9_-]{{5}}){_NAME})
      | (?<![a-z])(?:insta(?:gram)?|ig|snap(?:chat)?|discord|telegram|kik|tiktok|twitter|wechat
                    |skype|username|usuario)
        (?:[ ](?:is|es)[ ]|[ ]?[:：][ ]?|[ ])
        (?P<account>(?=[a-z][a-z.]{{0,30}}[\d_\#]){_NAME}(?:\#\d{{4}})?)""",
    re.VERBOSE | re.IGNORECASE,
)
_ACCOUNT_HINT = re.compile(
    r"[微薇威]信|抖音|小红书|扣扣|企鹅|加v|[vw]x|qq|insta|ig[ :：]|snap|discord|telegram|kik|tiktok"
    r"|twitter|wechat|skype|username|usuario"
)
_SPELLED_MOBILE = re.compile("(?P<found>[一幺][三四五六七八九][零〇一幺二三四五六七八九]{9})")

_DIGITS = re.compile(r"[+＋(（]{0,2}\d(?:[ .\-－–()（）]{0,2}\d){6,}+(?:[xX](?![a-z])\d{0,5})?")
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = rf"{_YEAR}[-. ]{_MONTH}[-. ]{_DAY}|{_DAY}[-. ]{_DAY}[-. ]{_YEAR}|{_YEAR}(?:\.{_MONTH})?"
_HARMLESS = re.compile(
    rf"""\(?(?:
        (?:(?:{_DATE})(?!\d)[ \-–()]{{0,2}}){{1,20}}(?:\d\d?(?:\.\d\d)?)?  # Dates, and an hour.
      | {_YEAR}(?:0[1-9]|1[0-2])[0-3]\d
      | \d{{1,3}}(?:[. ]\d{{3}}){{0,3}}[. ]000 | \d{{1,4}}0{{4,}}          # Round amounts.
      | \d{{1,2}}\.\d{{3}}\.\d{{3}} | \d{{1,3}}\.\d+
      | \d{{1,5}}[05](?:[ ]?[-– ][ ]?\d{{0,4}}[05]0|[-– ][1-9]?[27]5){{1,20}}      # Ranges and doses.
      | \d\d?\.\d\d?[-– ]\d\d?\.\d\d?
      | \d(?:[ .-]\d){{1,7}}(?:[ .-]10)? | 1[ ]2[ ]3[ \d]* | (\d)\1+ | 23+ | 5201314
    )""",
    re.VERBOSE,
)
_UNIT = re.compile(
    r" ?(?:[元块万年天次遍岁秒步%€$]|毫克|小时|分钟"
    r"|(?:mc?g|ml|kg|iu|euros?|pesos|d[oó]lares|dollars|times|veces|years|años|days|días)\b)",
    re.IGNORECASE,
)
_PHONE_CUE = re.compile(
    r"(?i)(?:电话|手机|号码|\b(?:phone|call|tel|tlf|tfno|fax|teléfono|m[oó]vil|whatsapp))\D{0,10}\Z"
)


def find_identifiers(text: str) -> list[Identifier]:
    """Return the spans in order, in code points. They never overlap."""
    lowered = text.lower()
    found = list(_numbers(text))
    # The hints are far quicker than the patterns, and most posts have none of them.
    for kind, pattern, is_possible in (
        ("email", _EMAIL, _EMAIL_HINT.search(lowered)),
        ("link", _LINK, _LINK_HINT.search(lowered)),
        ("handle", _HANDLE, "@" in text or "＠" in text or "u/" in text),
        ("handle", _ACCOUNT, _ACCOUNT_HINT.search(lowered)),
        ("address", ADDRESS, ADDRESS_HINT.search(lowered)),
        ("number", CODE, CODE_HINT.search(text)),
        ("phone", _SPELLED_MOBILE, not text.isascii()),
    ):
        if is_possible:
            found += [
                Identifier(*match.span(match.lastgroup or 0), kind)
                for match in pattern.finditer(text)
            ]
    return merged(found)


def merged(spans: Iterable[Identifier]) -> list[Identifier]:
    """Join spans that overlap. The one that starts first, then the longer, names the kind."""
    joined: list[Identifier] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def masked(text: str, spans: Iterable[Sequence[Any]]) -> str:
    """Cover each span with one block per code point, so that no offset moves."""
    parts, position = [], 0
    for start, end, _ in merged(Identifier(span[0], span[1], "") for span in spans):
        parts += [text[position:start], MASK * len(text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


def hidden(text: str, phrases: Iterable[str]) -> str:
    """Mask these phrases in any letter case, but not inside a longer Latin word."""
    folded = text.casefold()
    for phrase in sorted(phrases, key=len, reverse=True):
        if phrase.split()[0].casefold() in folded:
            text = phrase_pattern(phrase).sub(lambda match: MASK * len(match[0]), text)
    return text


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    before, after = (bool(re.match(f"[{_LATIN}]", phrase[at])) for at in (0, -1))
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    pattern = f"(?<![{_LATIN}])" * before + pattern + f"(?![{_LATIN}])" * after
    return re.compile(pattern, re.IGNORECASE)


def mask_runs(text: str) -> list[tuple[int, int]]:
    return [run.span() for run in re.finditer(f"{MASK}+", text)]


def pieces_of(text: str) -> set[str]:
    """What lies between its masks."""
    return {piece.strip() for piece in text.split(MASK)} - {""}


def overlaid(text: str, other: str) -> str:
    """Add the masks of another copy of the text."""
    return masked(text, mask_runs(other))


def is_masked_copy(copy: str, original: str) -> bool:
    return len(copy) == len(original) and all(
        seen in (MASK, real) for seen, real in zip(copy, original, strict=True)
    )


def deidentified(text: str) -> str:
    return masked(text, find_identifiers(text))


def _numbers(text: str) -> Iterator[Identifier]:
    for match in _DIGITS.finditer(text):
        start, end = match.span()
        number = match[0]
        is_announced = number[0] in "+＋" or _PHONE_CUE.search(text, max(0, start - 20), start)
        is_amount = _UNIT.match(text, end) or text[start - 1 : start] in ("$", "€", "£", "¥", "￥")
        digit_count = sum(map(str.isdecimal, number))
        # Two numbers side by side read as one run, so a unit excuses only a short one.
        if not is_announced and (_HARMLESS.fullmatch(number) or (is_amount and digit_count < 10)):
            continue
        if number[0] in "(（" and not {")", "）"} & set(number):
            start += 1
        yield Identifier(start, end, "phone" if digit_count <= 15 else "number")
