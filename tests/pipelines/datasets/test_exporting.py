import csv
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.models import Dataset, ExportFile
from tests.cast import command, json_lines, read_lines, work_off

pytestmark = pytest.mark.django_db
PIECES = [
    "😀",
    "好累。",
    "I failed. ",
    "=SUM(A1)",
    "\r\n",
    "  ",
    "'",
    '"',
    ",",
    "\t",
    "ñ",
    "👨‍👩‍👧",
    "_x000D_",
    "\u2028",
    "<b>",
    "0",
]
KEYS = ["a", "b.labeling", "b.blaming", "c.emotional"]
sentences = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda middle: f"-{''.join(middle)}.")
units = st.lists(
    st.tuples(sentences, st.sets(st.sampled_from(KEYS), max_size=2)), min_size=1, max_size=3
)
numbers = itertools.count()


def as_post(number, parts):
    text, listed = "", []
    for sentence, keys in parts:
        listed.append(
            {
                "start": len(text),
                "end": len(text + sentence),
                "text": sentence,
                "labels": sorted(keys),
            }
        )
        text += f"{sentence} "
    return {"id": f"00{number}", "text": text, "status": "final", "split": "train", "units": listed}


def export(project, format, path, *flags):
    command("export_dataset", "--project", project, "--format", format, "--output", path, *flags)
    return path


def through(format, suffix, rows, folder, *flags):
    first, second = (f"p{next(numbers)}" for _ in range(2))
    (folder / "in.jsonl").write_bytes(json_lines(rows))
    command("import_posts", folder / "in.jsonl", "--project", first)
    command(
        "import_posts",
        export(first, format, folder / f"{first}{suffix}", *flags),
        "--project",
        second,
    )
    return read_lines(export(second, "jsonl", folder / "back.jsonl", *flags))


WHOLE_FORMATS = [
    ("jsonl", ".jsonl"),
    ("csv", ".csv"),
    ("xlsx", ".xlsx"),
    ("parquet", ".parquet"),
    ("huggingface", ""),
    ("label-studio", ".json"),
    ("doccano", ".zip"),
]


@pytest.mark.parametrize(("format", "suffix"), WHOLE_FORMATS)
@settings(max_examples=5)
@given(st.lists(units, min_size=3, max_size=8))
def test_text_spans_and_labels_come_back(tmp_path, format, suffix, posts):
    rows = [as_post(number, parts) for number, parts in enumerate(posts)]
    back = through(format, suffix, rows, tmp_path)
    assert [{name: row[name] for name in rows[0]} for row in back] == rows


@pytest.mark.parametrize(("format", "suffix"), [("paddlenlp", ".zip"), ("chat", ".jsonl")])
@settings(max_examples=5)
@given(units)
def test_training_formats_bring_back_each_unit_with_its_labels(tmp_path, format, suffix, parts):
    parts = [(f"{number}{text}", keys) for number, (text, keys) in enumerate(parts)]
    back = through(format, suffix, [as_post(0, parts)], tmp_path)
    assert [(row["text"].split(), row["units"][0]["labels"]) for row in back] == [
        (text.split(), sorted(keys)) for text, keys in parts
    ]


@pytest.mark.parametrize(("format", "suffix"), WHOLE_FORMATS)
def test_each_raters_work_comes_back(tmp_path, format, suffix):
    raters = [
        {"rater": "x", "status": "labelled", "labels": [["a"], []]},
        {"rater": "y", "status": "labelled", "labels": [[], []]},
        {"rater": "z", "status": "skipped", "labels": [[], []]},
    ]
    row = as_post(0, [("😀好累。", []), ("Next.", [])]) | {"status": "disputed", "raters": raters}
    [back] = through(format, suffix, [row], tmp_path, "--all", "--raters")
    assert back["status"] == "disputed"
    assert sorted((one["status"], one["labels"]) for one in back["raters"]) == sorted(
        (one["status"], one["labels"]) for one in raters
    )


def test_no_label_skipped_and_unseen_are_three_states(study, ada, jia, jon, tmp_path):
    none, *_ = ada.adds_posts(study, "Good morning.", "Buy watches.", "Not read yet.", "Nor this.")
    jia.submits(none, {})
    jon.submits(none, {})
    jia.sends("skip", study, jia.claims(study)["id"], reason="other")
    rows = read_lines(export("Study", "jsonl", tmp_path / "out", "--all"))
    assert [row["status"] for row in rows[:3]] == ["final", "skipped", "unseen"]
    with pytest.raises(Refusal, match="final labels only"):
        export("Study", "paddlenlp", tmp_path / "paddle", "--all")


def test_csv_opens_in_excel_and_runs_no_formula(study, ada, tmp_path):
    ada.adds_post(study, "=1+1 好累", id="4921384712938471293", labels=["c"])
    path = export("Study", "csv", tmp_path / "out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(path.open(encoding="utf-8-sig"))
    assert (row["text"], row["id"]) == ("'=1+1 好累", "4921384712938471293\t")


def test_pandas_and_hugging_face_read_the_exports(study, ada, tmp_path):
    import datasets
    import pandas

    ada.adds_posts(
        study, {"text": "我好累", "labels": ["c"]}, {"text": "Hello", "labels": [], "split": "test"}
    )
    loaded = datasets.load_dataset(
        str(export("Study", "huggingface", tmp_path / "hf")), cache_dir=tmp_path / "cache"
    )
    assert (loaded["train"][0]["labels"], loaded["test"][0]["labels"]) == (["c"], [])
    for format, read in {
        "csv": pandas.read_csv,
        "parquet": pandas.read_parquet,
        "xlsx": lambda path: pandas.read_excel(path, engine="calamine"),
        "jsonl": lambda path: pandas.read_json(path, lines=True),
    }.items():
        assert list(read(export("Study", format, tmp_path / f"out.{format}"))["text"]) == [
            "我好累",
            "Hello",
        ]


def test_a_post_that_cannot_be_written_is_named_and_leaves_no_file(study, ada, tmp_path):
    ada.adds_post(study, "word " * 8000, id="the-long-one", labels=["a"])
    with pytest.raises(Refusal, match="the-long-one"):
        export("Study", "xlsx", tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_the_page_warns_when_nothing_is_final(study, ada, jia):
    jia.submits(ada.adds_posts(study, "One.", "Two.", "Three.")[0], {0: "a"})
    assert (
        "0 of 3 posts are final"
        in ada.posts("datasets", study, format="csv", is_final_only="final").text
    )
    assert not Dataset.objects.exists()


def test_a_dataset_is_a_job_downloads_unchanged_and_can_be_compared(study, ada, sara):
    item = ada.adds_post(study, "Call 13800138000 now.", labels=["a"], author="real-handle")
    ada.posts("datasets", study, format="jsonl", is_final_only="final", name="first")
    assert not ExportFile.objects.exists()
    work_off()
    file = ExportFile.objects.get()
    content = b"".join(ada.gets("download", study, file.pk))
    assert b"13800138000" not in content and b"real-handle" not in content
    assert content.count(b"\n") == file.dataset.counts["posts"]

    sara.decides(item, {0: "c"}, reason="Not an event.")
    ada.adds_post(study, "A new one.", labels=["b"])
    ada.posts("datasets", study, format="jsonl", is_final_only="final", name="second")
    work_off()
    assert b"".join(ada.gets("download", study, file.pk)) == content
    second = Dataset.objects.get(name="second")
    assert b"Not an event." in b"".join(ada.gets("download", study, second.files.get().pk))
    ada.posts("dataset", study, second.pk, compare="", old=file.dataset_id)
    work_off()
    difference = ada.gets("dataset", study, second.pk).context["comparison"].result["difference"]
    assert difference == {"added": 1, "removed": 0, "relabelled": 1, "unchanged": 0}


def test_no_page_export_shows_an_answer_on_an_open_post(study, ada, jia, tmp_path):
    jia.submits(ada.adds_post(study, "I am an idiot."), {0: "b.labeling"})
    assert (
        "b.labeling" in export("Study", "jsonl", tmp_path / "out", "--all", "--raters").read_text()
    )
    assert ada.gets("dataset", study, Dataset.objects.get().pk).status_code == 404
    ada.posts("datasets", study, format="jsonl", is_final_only="all", with_raters="on")
    work_off()
    assert b"b.labeling" not in b"".join(ada.gets("download", study, ExportFile.objects.get().pk))
