"""Nothing is guessed from a doubtful sign, and whatever is left out is counted or named."""

import json

import pytest

from annotator.domain.errors import Refusal
from annotator.domain.posts.aligning import choices_from
from annotator.domain.studies.schemes import builtin_scheme
from annotator.formats.posts.records import Rejection
from tests.formats.posts.files import workbook, zipped


def texts(entries):
    return [str(one.cause) if isinstance(one, Rejection) else one.text for one in entries]


def labels(records):
    return [[mark.name for answer in one.labellings for mark in answer.marks] for one in records]


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def test_doubtful_columns_become_nothing_and_labels_among_them_are_named(read):
    table = (
        "subject,category,time,date,split,sex,text\nHelp,forum,00:00:13,last week,70/30,1,So low\n"
    )
    [record] = read("a.csv", table, tree=builtin_scheme("abcd"))
    assert (record.author, record.written_at, record.split, record.labellings) == ("", None, "", ())
    assert read.found.unread_labels == ["category"]
    assert read("a.csv", table, roles={"author": "subject"})[0].author == "Help"
    assert read("a.csv", "time,text\n2024-03-05 10:00,So low\n")[0].written_at.day == 5


def test_columns_of_0_and_1_are_labels_only_alone_or_when_asked_for(read):
    assert labels(read("a.csv", "id,sex,consent,text\n1,1,1,So low\n")) == [[]]
    assert labels(read("a.csv", "text,joy,fear\nSo low,0,1\n")) == [["fear"]]
    table = "text,age,joy,fear\nSo low,31,0,1\n"
    assert labels(read("a.csv", table)) == [[]]
    assert labels(read("a.csv", table, roles={"labels": "joy,fear"})) == [["fear"]]


def test_a_short_row_is_rejected_and_never_shifts(read):
    [short] = read("a.csv", "id,author,text,date\n7,So low,2024-05-06\n")
    assert "3 cells, but there are 4" in str(short.cause)


def test_a_post_that_reads_like_a_heading_is_a_post(read):
    posts = ["message", "Awake again.", "text", "Well, comment", "Better."]
    assert texts(read("a.txt", "\n".join(posts))) == posts
    assert texts(read("a.csv", "text\nAwake\ntext\ncontent\n")) == ["Awake", "text", "content"]
    assert len(read("a.csv", "Diary\n\nid,text\n1,Awake\nid,text\n2,Asleep\n")) == 2
    assert read.found.headings == 2


def test_two_stray_quotes_never_swallow_the_rows_between(read):
    rows = 'id,text\n1,"Tired\n2,Alone\n3,he said no"\n'
    assert texts(read("a.tsv", rows.replace(",", "\t"))) == ['"Tired', "Alone", 'he said no"']
    assert "quotation mark" in texts(read("a.csv", rows))[0]


def test_an_encoding_in_doubt_is_asked_for(read):
    assert texts(read("a.csv", "text\n媽媽說我沒有用，我不知道怎麼辦。\n".encode("big5"))) == [
        "媽媽說我沒有用，我不知道怎麼辦。"
    ]
    with pytest.raises(Refusal, match="in doubt"):
        read("a.csv", "text\nЯ так устала от всего этого\n".encode("cp1251"))


def test_each_entry_with_half_an_emoji_is_named(read):
    entries = read(
        "a.json", [{"text": text} for text in ("\ude00", "😀" * 9000, r"\ud83d", "a\ud83d")]
    )
    assert texts(entries)[1:3] == ["😀" * 9000, r"\ud83d"]
    assert [one.place.line for one in entries if isinstance(one, Rejection)] == [1, 4]


def test_a_stray_cell_and_an_endless_line_are_named(read):
    for cell in ("CZ400000", "XFD1048576"):
        with pytest.raises(Refusal, match=f"stray value in cell {cell}"):
            read("a.xlsx", workbook(["text"], ["So low"], stray=cell))
    with pytest.raises(Refusal, match="line 2: A line can be 16 MB"):
        read("a.jsonl", lines({"text": "So low"}, {"text": "x" * 17 * 2**20}))


def test_qualtrics_has_more_than_one_heading(read):
    head = [["ResponseId", "Q2"], ["Response ID", "How was it?"]]
    ids = ['{"ImportId":"_recordId"}', '{"ImportId":"QID2"}']
    for rows in (head, [*head, ids]):
        [record] = read("a.xlsx", workbook(*rows, ["R_9", "Hard"]), roles={"text": "Q2"})
        assert (record.id, record.text, read.found.headings) == ("R_9", "Hard", len(rows) - 1)


def test_only_what_prodigy_accepted_is_a_label(read):
    task = {"text": "So low", "_input_hash": 1, "_task_hash": 2}
    rows = [task | {"label": "high", "answer": answer} for answer in ("accept", "reject", "ignore")]
    rows += [
        task | {"accept": ["a", "b"], "answer": "accept", "_annotator_id": "mei"},
        task | {"spans": [{"start": 3, "end": 6, "label": "c"}], "answer": "accept"},
    ]
    records = read("a.jsonl", lines(*rows))
    assert labels(records) == [["high"], [], [], ["a", "b"], ["c"]]
    assert (records[3].labellings[0].rater, read.found.unread_answers) == ("mei", 2)


def test_label_studios_flat_exports_give_each_rater_their_labels(read):
    spans = json.dumps([{"start": 3, "end": 6, "text": "low", "labels": ["c"]}]).replace('"', '""')
    table = (
        f'annotation_id,annotator,created_at,text,abcd,source\n1,4,2026-01-01,So low,"{spans}",x\n'
    )
    [record] = read("a.csv", table)
    assert (record.labellings[0][:2], record.written_at) == (([(3, 6, "c")], "4"), None)
    row = {"text": "So low", "annotator": 4, "annotation_id": 1, "lead_time": 2}
    rows = [row | {"mood": "sad"}, row | {"mood": {"choices": ["sad", "angry"]}}]
    assert labels(read("a.json", rows)) == [["sad"], ["sad", "angry"]]


def test_a_taxonomys_path_finds_its_label():
    tree = builtin_scheme("abcd")
    for path in (
        ["b", "b.labeling"],
        [tree.name_of("b", "en"), "labeling"],
        ["认知歪曲", "乱贴标签"],
    ):
        assert choices_from([(0, 1, ".".join(path))], [(0, 1)], tree) == {(0, "b.labeling")}


def test_doccanos_csv_joins_labels(read):
    assert labels(read("a.csv", "id,text,label,Comments\n1,So low,a#c,[]\n")) == [["a", "c"]]


def test_weibo_keeps_the_authors_own_words_under_their_own_id(read):
    table = "id,user_id,微博正文,retweet_id\n1,71,抱抱//@某人:撑不住了//@别人:唉,9\n2,72,//@某人:撑不住了,9\n"
    [record] = read("词.csv", table)
    assert (record.text, record.author, record.replies_to) == ("抱抱", "71", "9")
    assert read.found.left_out == 1
    assert read("词.csv", "微博正文\n好累\n")[0].author == ""


def test_a_crawlers_other_files_are_passed_over_and_named(read):
    others = {
        "users_csv": "用户id,昵称,微博数,简介\n7,某人,3,你好\n",
        "7_txt": "用户信息：\n用户昵称：某人\n\n原创微博内容：\n好累\n微博位置：无\n",
    }
    assert texts(read("a.zip", zipped(**others, **{"7_csv": "微博id,微博正文\nAb,好累\n"}))) == [
        "好累"
    ]
    assert read.found.passed_over == ["7.txt", "users.csv"]
    for name, content in others.items():
        with pytest.raises(Refusal, match=r"lists users|printout"):
            read(name.replace("_", "."), content)


def test_reddit_rows_are_read_whatever_else_they_hold(read):
    row = {"id": "k", "created_utc": 1709644020, "title": "Me &amp; you&not", "selftext": ""}
    row["all_awardings"] = [{"name": "Hug"}]
    assert texts(read("RS.json", lines(row))) == ["Me & you&not"]
    assert texts(read("RS.json", lines(row, row | {"title": "[deleted by user]"}))) == [
        "Me & you&not"
    ]
