"""weiboSpider's and weibo-crawler's files. A CSV names its author only in the file's name."""

import html
import re
from datetime import timedelta, timezone

from annotator.formats.posts.columns import exact_id
from annotator.formats.posts.dates import parse_date
from annotator.formats.posts.records import Record, Row, cell_text

TEXT_COLUMNS = ("微博正文", "正文")
CHINA = timezone(timedelta(hours=8))
_IDS = ("微博id", "id")
_TEXTS = (*TEXT_COLUMNS, "content", "text")
_DATES = ("发布时间", "完整日期", "日期", "publish_time", "full_created_at", "created_at")
_OTHERS_WORDS = re.compile(r"\r?\n(?:原始用户|转发内容):.*", re.DOTALL)
_TAG = re.compile(r"</?(?:a|span|img|br|p|div|i|b)\b[^<>]{0,2000}>")


def is_crawled(row: Row) -> bool:
    return "微博正文" in row or {"bid", "正文"} <= row.keys()


def read(row: Row, author: str) -> Record | None:
    def first(columns: tuple[str, ...]) -> object:
        return next((row[column] for column in columns if row.get(column) not in (None, "")), "")

    text = cell_text(first(_TEXTS))
    if text.startswith("转发理由:"):
        text = _OTHERS_WORDS.sub("", text).removeprefix("转发理由:")
    text = html.unescape(_TAG.sub(lambda tag: "\n" * tag[0].startswith("<br"), text))
    text = re.sub(r"\s原图\Z|原图\xa0\Z", "", text.rstrip(" ")).strip()
    text = text.removesuffix("\xa0原图").removesuffix(" 原图").strip()
    if text in ("", "转发微博"):
        return None
    date = first(_DATES)
    # A repost's source columns hold someone else's name and words.
    extra = {
        column: value
        for column, value in row.items()
        if column not in (*_IDS, *_TEXTS, *_DATES, "retweet", "user_id", "screen_name")
        and not column.startswith("源")
        and value not in ("无", "")
    }
    written_at = None if date == "无" else parse_date(date, CHINA)
    return Record(text, exact_id(first(_IDS)), author, written_at=written_at, extra=extra)
