"""weiboSpider's, weibo-crawler's and weibo-search's files."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta, timezone
from functools import partial

from annotator.formats.posts.records import Producer, Row, cell_text, without_entities

CHINA = timezone(timedelta(hours=8))
# The tools' names for each role. Reruns and versions mix them in one file.
_COLUMNS = {
    "id": ("微博id", "id"),
    "text": ("微博正文", "正文", "content", "text"),
    "author": ("user_id", "用户id", "用户昵称"),
    "date": ("发布时间", "完整日期", "日期", "publish_time", "full_created_at", "created_at"),
}
# The others hold the author's name, or in a repost someone else's name and words.
_NOT_KEPT = {
    *(name for names in _COLUMNS.values() for name in names),
    *("retweet", "screen_name", "user_screen_name", "user_avatar_url"),
}
_OTHERS_WORDS = re.compile(
    r"(?:\r?\n(?:原始用户|转发内容)[:：]|//\s?@[^\s:：]{1,40}\s?[:：]).*", re.DOTALL
)
_TAG = re.compile(r"</?(?:a|span|img|br|p|div|i|b)\b[^<>]{0,2000}>")


def is_crawled(row: Row) -> bool:
    signatures = ({"微博正文"}, {"bid", "正文"}, {"weibo_id", "root_id", "text"})
    return any(signature <= row.keys() for signature in signatures)


def is_one_users(row: Row) -> bool:
    """Such a table names its author only in the file's name."""
    has_signature = {"微博id", "微博正文"} <= row.keys() or {"id", "bid", "正文"} <= row.keys()
    return has_signature and row.keys().isdisjoint(_COLUMNS["author"])


def is_user_list(row: Row) -> bool:
    return {"用户id", "昵称", "微博数"} <= row.keys()


def is_spider_text(opening: Sequence[str]) -> bool:
    return opening[:1] == ["用户信息："] or any(
        line.startswith("微博位置：") for line in opening[:30]
    )


def producer(columns: Collection[str], author: str) -> Producer:
    """`author` is for a file of one user's posts."""
    roles = {
        role: next((name for name in names if name in columns), role)
        for role, names in _COLUMNS.items()
    }
    flatten = partial(_flatten, roles=roles, author=author)
    named = {role: name for role, name in roles.items() if name != "author"}
    return Producer("Weibo", named | {"reply_to": "reply_to"}, flatten, time_zone=CHINA)


def _own_words(text: str) -> str:
    text = without_entities(_TAG.sub(lambda tag: "\n" * tag[0].startswith("<br"), text))
    text = _OTHERS_WORDS.sub("", text).removeprefix("转发理由:")
    return re.sub(r"\s原图\s*\Z|原图\xa0 *\Z", "", text).strip()


def _flatten(row: Row, roles: Mapping[str, str], author: str) -> Row | None:
    own = {
        role: next((row[name] for name in names if row.get(name) not in (None, "")), "")
        for role, names in _COLUMNS.items()
    }
    own["text"] = _own_words(cell_text(own["text"]))
    if own["text"] in ("", "转发微博", "轉發微博", "Repost"):
        return None
    own["date"] = "" if own["date"] == "无" else own["date"]
    own["author"] = own["author"] or author
    if not own["author"] and roles["author"] not in row:
        del own["author"]  # So that a column of another name may be found.
    root = "" if row.get("root_id") == own["id"] else row.get("root_id")
    others = {
        name: "" if value == "无" else value
        for name, value in row.items()
        if name not in _NOT_KEPT and not name.startswith("源")
    }
    reply = {"reply_to": row.get("retweet_id") or root or row.get("weibo_id")}
    return others | {roles[role]: value for role, value in own.items()} | reply
