import gzip
import json
from compression import zstd
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.formats.offsets import from_utf_16, to_utf_16
from annotator.formats.posts.dates import parse_date
from annotator.formats.posts.records import Labelling, Rejection
from tests.formats.posts.files import workbook, zipped

TABLE = '编号,正文\n1,"第一行\n第二行, 还有"\n2,Mañana será otro día\n'
POSTS = [("1", "第一行\n第二行, 还有"), ("2", "Mañana será otro día")]
MOMENT = datetime(2024, 3, 5, 13, 7, tzinfo=UTC)


OBJECTS = [{"ID": int(id), "Text": text} for id, text in POSTS]
TWINS = {
    "bom.csv": TABLE.encode("utf-8-sig"),
    "gb.csv": TABLE.encode("gb18030"),
    "wide.csv": TABLE.encode("utf-16"),
    "semicolons.csv": TABLE.replace("号,", "号;").replace("1,", "1;").replace("2,", "2;"),
    "tabs.txt": TABLE.replace("号,", "号\t").replace("1,", "1\t").replace("2,", "2\t"),
    "titled.csv": f"Posts from March,\n,\n\n{TABLE},\n\n",
    "packed.csv.gz": gzip.compress(TABLE.encode()),
    "packed.zip": zipped(posts_csv=TABLE, README_md="Read me"),
    "book.xlsx": workbook(["March"], [], ["id", "text"], *([int(id), text] for id, text in POSTS)),
    "array.json": json.dumps(OBJECTS, indent=2).encode("utf-8-sig"),
    "wrapped.json": {"count": 2, "posts": OBJECTS},
    "lines.json": "\r\n\r\n".join(map(json.dumps, OBJECTS)),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_file_as_people_save_it_gives_the_same_posts(read, name):
    assert [(record.id, record.text) for record in read(name, TWINS[name])] == POSTS


def test_a_named_encoding_governs(read):
    assert read("a.csv", "text\n寶貝\n".encode("big5"), encoding="big5")[0].text == "寶貝"
    with pytest.raises(Refusal, match="not all in one encoding"):
        read("a.csv", "text\n好累\n".encode("gb18030"), encoding="utf-8")


def test_a_stray_quote_costs_one_row_of_a_csv_and_none_of_a_tsv(read):
    first, second, third = read("a.csv", 'id,text\n1,one\n2,"two\n3,three\n')
    assert (first.text, second.place.line, third.text) == ("one", 3, "three") and isinstance(
        second, Rejection
    )
    assert [
        one.text for one in read("a.tsv", 'id\ttext\n1\t"Go" she said\n2\t"two\n3\tthree\n')
    ] == ['"Go" she said', '"two', "three"]


def test_an_unquoted_separator_is_reported_and_never_cuts_a_post_short(read):
    assert "3 cells" in str(read("a.csv", "id,text\n1,one, two\n")[0].cause)


def test_a_rounded_id_is_refused(read):
    assert "rounded" in str(read("a.csv", "id,text\n4.92138E+15,one\n")[0].cause)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deep.json", "[" * 5000, "nested 30 deep"),
        ("deep.zip", zipped(a_zip=zipped(b_zip=zipped(c_csv=TABLE))), "two deep"),
        ("cut.csv.gz", gzip.compress(TABLE.encode() * 99)[:60], "damaged"),
        ("cut.json", '[{"text": "one"}, {"text": ', "not valid JSON after entry 1"),
        ("twice.csv", "text,text\none,two\n", "Two columns"),
        ("entities.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_past_the_limits_or_damaged_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(name, content)


def test_an_archive_that_unpacks_without_end_is_refused(read):
    with pytest.raises(Refusal, match="unpacks to more than"):
        read("bomb.zip", zipped(a_csv=bytes(210 * 2**20)))


@given(st.sampled_from(list(TWINS)), st.integers(0, 200), st.binary(max_size=4), st.booleans())
def test_damage_never_crashes_a_reader(read, name, at, noise, is_cut):
    content = TWINS[name]
    content = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    try:
        records = read(name, content[:at] + noise + (b"" if is_cut else content[at + 1 :]))
    except Refusal as refusal:
        assert "第一行" not in str(refusal)
    else:
        assert all(
            isinstance(record, Rejection) or isinstance(record.text, str) for record in records
        )


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-05T21:07:00+08:00",
        "2024/3/5 13:07",
        "2024年3月5日 13:07",
        "5 de marzo de 2024 13:07",
        "Mar 5, 2024 1:07 PM",
        "05.03.2024 13:07",
        1709644020,
    ],
)
def test_date_spellings(spelling):
    assert parse_date(spelling) == MOMENT


def test_an_ambiguous_date_is_settled_by_its_column_or_else_refused(read):
    assert "day or the month first" in str(read("a.csv", "text,date\none,05/03/2024\n")[0].cause)
    assert (
        read("a.csv", "text,date\none,05/03/2024 13:07\ntwo,25/03/2024\n")[0].written_at == MOMENT
    )


@given(st.text(st.sampled_from("a好😀\u200d"), min_size=1), st.data())
def test_offsets_survive_utf_16(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert from_utf_16(text, to_utf_16(text, start), to_utf_16(text, end)) == (start, end)


def test_doccano_counts_utf_16_units_and_its_zip_names_the_raters(read):
    row = json.dumps({"text": "😀好累。", "label": [[2, 5, "c"]]})
    [record] = read("export.zip", zipped(mei_jsonl=row))
    assert [(answer.rater, answer.marks) for answer in record.labellings] == [
        ("mei", [(1, 4, "c")])
    ]
    assert "does not fit" in str(read("all.jsonl", row.replace("5,", "9,"))[0].cause)


def test_label_studio_spans_are_checked_against_their_quoted_text(read):
    def task(start, end, quoted="好累。"):
        result = [
            {"id": "r", "value": {"start": start, "end": end, "text": quoted, "labels": ["c"]}}
        ]
        annotations = [
            {"completed_by": 7, "result": result},
            {"completed_by": {"email": "e"}, "was_cancelled": True},
        ]
        return {
            "id": 1,
            "data": {"text": "😀好累。"},
            "annotations": annotations,
            "predictions": [{"result": result}],
        }

    new, old, wrong, past = read(
        "tasks.json", [task(1, 4), task(2, 5), task(1, 4, "别的话"), task(1, 9, None)]
    )
    assert (
        new.labellings
        == old.labellings
        == [Labelling([(1, 4, "c")], "7"), Labelling([], "e", is_skip=True)]
    )
    assert [(one.place.line, "does not fit" in str(one.cause)) for one in (wrong, past)] == [
        (3, True),
        (4, True),
    ]


def facts(records):
    return [(record.id, record.author, record.text, record.written_at) for record in records]


def test_weibo_spider_repeats_its_header_and_joins_reposts(read):
    content = (
        '\ufeff微博id,微博正文,发布时间\nAb3,"转发理由:同感\n原始用户: 某人\n转发内容: 睡不着",2024-03-05 21:07\n'
        "\ufeff微博id,微博正文,发布位置,发布时间\nCd4,好累 原图\xa0,无,2024-03-05 21:07\n"
    )
    assert facts(read("1234.csv", content)) == [
        ("Ab3", "1234", "同感", MOMENT),
        ("Cd4", "1234", "好累", MOMENT),
    ]


def test_weibo_crawler_csv_and_json_agree(read):
    table = "id,bid,正文,完整日期,是否原创,源用户昵称\n4921384712938471\t,x,好<br />累&amp;,2024-03-05 21:07:00,True\n"
    post = {
        "id": 4921384712938471,
        "text": "好<br />累&amp;",
        "created_at": "2024-03-05T21:07:00",
        "retweet": {"text": "别人"},
    }
    expected = [("4921384712938471", "77", "好\n累&", MOMENT)]
    assert (
        facts(read("77.csv", table))
        == facts(read("any.json", {"user": {"id": "77"}, "weibo": [post]}))
        == expected
    )


def test_telegram_keeps_only_peoples_own_words(read):
    said = {
        "id": 5,
        "type": "message",
        "date_unixtime": "1709644020",
        "from_id": "user42",
        "text": ["So ", {"text": "tired"}],
    }
    chat = {
        "id": 9,
        "messages": [
            said,
            said | {"forwarded_from": None},
            said | {"type": "service"},
            said | {"text": ""},
        ],
    }
    for export in (chat, {"chats": {"list": [chat]}}):
        assert facts(read("result.json", export)) == [("9:5", "user42", "So tired", MOMENT)]


def test_reddit_never_pools_deleted_authors(read):
    base = {"id": "k1", "author": "[deleted]", "created_utc": "1709644020"}
    rows = [
        base | {"body": "Bad week."},
        base | {"body": "[removed]"},
        base | {"title": "Help", "selftext": "", "author": "u"},
    ]
    dump = zstd.compress("\n".join(map(json.dumps, rows)).encode())
    assert facts(read("RC_2024.zst", dump)) == [
        ("t1_k1", "", "Bad week.", MOMENT),
        ("t3_k1", "u", "Help", MOMENT),
    ]


def test_subject_files_name_their_author(read):
    messages = [{"id_message": 101, "message": "No duermo.", "date": "2024-03-05 13:07:00"}]
    assert facts(read("subject7.json", messages)) == [("101", "subject7", "No duermo.", MOMENT)]
    xml = "<INDIVIDUAL><ID>subject7</ID><WRITING><TITLE> </TITLE><DATE> 2024-03-05 13:07:00 </DATE><TEXT> Bad. </TEXT></WRITING></INDIVIDUAL>"
    assert facts(read("subject7_1.xml", xml))[0][1:] == ("subject7", "Bad.", MOMENT)


def test_plain_text_is_a_post_on_each_line(read):
    assert [record.text for record in read("a.txt", "One, two; three.\r\n\r\nFour.")] == [
        "One, two; three.",
        "Four.",
    ]
