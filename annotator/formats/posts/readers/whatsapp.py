"""WhatsApp's "Export chat", from Android and from iPhones."""

import re
from collections.abc import Iterable, Sequence

from annotator.formats.posts.records import Producer, Row, Rows

_MOMENT = (
    r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}),?\s(上午|下午|晚上|凌晨|清晨|中午|傍晚)?\s?(\d\d?)[:.](\d\d(?:[:.]\d\d)?)"
    r"\s?(?:([aApP])\.?\s?[mM]\.?)?"
)
_START = re.compile(rf"[\u200e\u200f]?\[?{_MOMENT}(?:\]\s|\s[-–]\s)(.*)", re.DOTALL)
_SENDER = re.compile(r"([^:\n]{1,80}): (.*)", re.DOTALL)
_EDITED = re.compile(
    r"\s\u200e?<(?:This message was edited|Se editó este mensaje|[这此]条?消息已编辑)\.?>\Z"
)
# An iPhone marks its own words with U+200E.
_NO_WORDS = re.compile(
    r"\u200e.*|<[^<>\n]*(?:omitted|omitid[oa]|省略|忽略|略去)[^<>\n]*>|null|"
    r"(?:This message was deleted|You deleted this message|Se eliminó este mensaje|"
    r"Eliminaste este mensaje|[这此]条?消息已删除|你删除了[这此]条?消息)[.。]?",
    re.DOTALL,
)
_ATTACHED = re.compile(r"\A\u200e?\S+\.\w{2,4} \((?:file attached|archivo adjunto|文件附件)\)\n?")


def is_export(opening: Sequence[str]) -> bool:
    starts = [match for line in opening if (match := _START.fullmatch(line))]
    return bool(opening and _START.fullmatch(opening[0])) and any(
        _SENDER.fullmatch(match[6]) for match in starts
    )


def messages(lines: Iterable[str]) -> Rows:
    start = 0
    row: Row = {}
    for number, line in enumerate(lines, 1):
        if match := _START.fullmatch(line):
            if row:
                yield start, row
            start, row = number, {"date": _moment(*match.groups("")[:5]), "lines": [match[6]]}
        elif row:
            row["lines"].append(line)
    yield start, row


def _moment(day: str, period: str, hour: str, minutes: str, half: str) -> str:
    hours = int(hour)
    if (
        half.lower() == "p"
        or period in ("下午", "晚上", "傍晚")
        or (period == "中午" and hours < 11)
    ):
        hours = hours % 12 + 12
    elif half or (period and period != "中午"):
        hours %= 12
    return f"{day} {hours}:{minutes.replace('.', ':')}"


def _flatten(row: Row) -> Row | None:
    if not (match := _SENDER.fullmatch("\n".join(row["lines"]))):
        return None
    text = _EDITED.sub("", _ATTACHED.sub("", match[2]).strip())
    if not text or _NO_WORDS.fullmatch(text):
        return None
    sender = re.sub("[\u200e\u202a\u202c]", "", match[1]).lstrip("~\u202f ")
    return {"date": row["date"], "speaker": sender, "author": sender, "text": text}


WHATSAPP = Producer("WhatsApp", {"date": "date"}, _flatten)
