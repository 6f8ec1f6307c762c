"""Dates as people and crawlers write them. One that could mean two days is refused."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from dateutil import parser

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.records import cell_text

_YEAR_LAST = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d\d(?:\d\d)?(?!\d)")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPANISH_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
_EXCEL_EPOCH = datetime(1899, 12, 30)


class _Words(parser.parserinfo):
    MONTHS = [
        (*english, spanish, spanish[:3])
        for english, spanish in zip(
            parser.parserinfo.MONTHS, [*_SPANISH_MONTHS.split(), "diciembre"], strict=True
        )
    ]
    JUMP = [*parser.parserinfo.JUMP, "de", "del"]


_PARSER = parser.parser(_Words())


class AmbiguousDate(Refusal):
    def __init__(self, day: str) -> None:
        super().__init__(
            gettext_noop(
                "The date %(date)s could have the day or the month first. "
                "Choose the date order (--date-order dmy or mdy)."
            ),
            date=day,
        )


def order_shown_by(values: Iterable[Any]) -> str:
    """One day past the twelfth shows how a whole column is written."""
    for value in values:
        if match := _YEAR_LAST.match(cell_text(value)):
            if int(match[1]) > 12 or "." in match[0]:
                return "dmy"
            if int(match[2]) > 12:
                return "mdy"
    return ""


def parse_date(value: Any, zone: tzinfo = UTC, order: str = "") -> datetime | None:
    text = value.isoformat() if isinstance(value, date) else cell_text(value).strip()
    if not text:
        return None
    match = _YEAR_LAST.match(text)
    if match and not (order := order or order_shown_by([text])) and int(match[1]) != int(match[2]):
        raise AmbiguousDate(match[0].strip())
    try:
        moment = _parsed(text, is_day_first=bool(match) and order == "dmy")
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except ValueError, OverflowError, OSError:
        raise Refusal(gettext_noop("The date cannot be read. Write it like 2024-03-05.")) from None


def _parsed(text: str, *, is_day_first: bool) -> datetime:
    if _NUMBER.fullmatch(text) and len(text.partition(".")[0]) in (5, 9, 10, 13):
        number = float(text)
        if number < 1e5:
            return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
        return datetime.fromtimestamp(number if number < 1e11 else number / 1000, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = re.sub("[年月]", "-", unicodedata.normalize("NFKC", text[:100])).replace("日", " ")
    moment = _PARSER.parse(text, default=datetime(4, 1, 1), dayfirst=is_day_first)
    if moment.year == 4:
        raise ValueError("No year")
    return moment
