import io
import subprocess
import sys
import zipfile

import docx
import pandas as pd
import pyreadstat
import pytest

from annotator.actions.findings.variables import release_variable
from annotator.actions.studies.batches import declare_random_sample
from annotator.domain.errors import Refusal
from annotator.domain.findings.corpus import Labelled
from annotator.domain.findings.links import links_in
from annotator.domain.studies.schemes import builtin_scheme
from annotator.models import Annotation
from annotator.pipelines.findings import analyses
from tests.cast import command, work_off


def post(number, clinic, labels):
    return {
        "text": f"Post {number}: "
        + ("I am an idiot." if "b.labeling" in labels else "Work was long."),
        "author": f"writer{number // 2}",
        "date": f"2024-0{1 + number % 4}-15",
        "labels": labels,
        "clinic": clinic,
        "ward": "Sealed ward",
    }


@pytest.fixture
def labelled(study, ada):
    """Labelling is in 30 of the north's 40 posts, and in 4 of the south's."""
    clinics = ["北区"] * 40 + ["=South"] * 40 + ["Tiny"] * 4
    ada.adds_posts(
        study,
        *(
            post(
                number,
                clinic,
                ["a.study_work"] + ["b.labeling"] * (number < 30 or 76 <= number < 80),
            )
            for number, clinic in enumerate(clinics)
        ),
    )
    ada.posts("variables", study, columns=["clinic"])
    return study


def findings(*words):
    return command("findings", "--project", "Study", "--json", *words)


def sheet(source):
    return pd.read_excel(source, engine="calamine")


def downloaded(response):
    return io.BytesIO(b"".join(response.streaming_content))


def test_groups_are_compared_and_each_figure_opens_its_posts(labelled, sara):
    result = findings("--by", "clinic")
    assert (result["posts"], result["authors"]) == (84, 42)
    assert result["labels"]["b"]["share"] == pytest.approx(34 / 84)
    shares = {name: group["b.labeling"]["share"] for name, group in result["groups"].items()}
    assert (shares, result["left_out"]) == ({"北区": 0.75, "=South": 0.1}, 4)
    assert result["tests"]["b.labeling"]["p"] < 0.001 and result["tests"]["a"]["p"] is None
    assert (
        sara.api().get(f"/api/v1/studies/{labelled.pk}/findings?by=clinic").json()["figures"]
        == result
    )
    with pytest.raises(Refusal, match="not a variable"):
        findings("--by", "ward")

    opened = {}
    for tab in ("labels", "links", "groups", "time"):
        page = sara.gets("findings_tab", labelled, tab)
        assert "Tiny" not in page.text and "Sealed ward" not in page.text
        rows = page.context["sections"][0].tables[0].rows
        cell = next(row for row in rows if row.key == "b.labeling" or tab == "links").cells[0]
        opened[tab] = sara.client.get(cell.link).context["page"].paginator.count
    assert opened == {"labels": 34, "links": 34, "groups": 4, "time": 9}
    assert (
        sara.gets(
            "findings_posts", labelled, label="a", by="variable:clinic", group="Tiny"
        ).status_code
        == 404
    )
    for name in ("flow", "time"):
        figure = sara.reads("findings_figure", labelled, name)
        assert "findings/posts/" in figure and "style" not in figure


def test_the_report_and_the_tables_hold_the_findings_and_no_post(labelled, ada, tmp_path):
    findings("--output", tmp_path / "report.docx", "--table", tmp_path / "table.sav")
    report = docx.Document(tmp_path / "report.docx")
    text = "\n".join(paragraph.text for paragraph in report.paragraphs)
    assert "is in 75.0% of posts in “北区”, against 10.0% in “=South”" in text
    assert "84 came with final labels in an imported file" in text
    assert "idiot" not in text and "without seeing" not in text
    archive = zipfile.ZipFile(tmp_path / "report.docx")
    figures = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".svg")]
    assert len(figures) == len(report.inline_shapes) == 5 and "北区</text>" in "".join(figures)

    packed = zipfile.ZipFile(downloaded(ada.gets("findings_table", labelled, "csv")))
    tables = [
        pyreadstat.read_sav(tmp_path / "table.sav")[0],
        sheet(downloaded(ada.gets("findings_table", labelled, "xlsx"))),
        pd.read_csv(packed.open("table.csv")),
    ]
    for table in tables:
        assert (len(table), table["b_labeling"].sum(), "ward" in table) == (84, 34, False)
        assert str(table["date"][0]).startswith("2024-01-15")
    assert [table["clinic"][40] for table in tables] == ["=South", "=South", "'=South"]
    assert list(pd.read_csv(packed.open("codebook.csv"))["column"]) == list(tables[2])

    ada.posts("variables", labelled)
    assert "北区" not in ada.reads("findings_tab", labelled, "groups")


def test_a_large_study_is_counted_by_a_worker(labelled, sara, monkeypatch):
    monkeypatch.setattr(analyses, "DONE_AT_ONCE", 10)
    labelled.analyses.all().delete()
    assert "this job is waiting" in sara.reads("findings", labelled)
    work_off()
    assert "Rests on 84 final posts by 42 authors" in sara.reads("findings", labelled)


def test_a_label_added_later_is_unknown_for_older_posts(labelled, sara):
    sara.posts("new_label", labelled, save="", key="hope", name_en="Hope")
    sara.posts("guide_label", labelled, "a.study_work", retire="", successors=["a.life"])
    sara.posts("guide_draft", labelled)
    labels = findings()["labels"]
    assert "hope" not in labels and labels["a.life"]["share"] == 1
    assert (
        sara.gets("findings_posts", labelled, label="a.life").context["page"].paginator.count == 84
    )


def test_labels_go_together_only_within_a_chain():
    stories = [frozenset({"a.life", "b.labeling"}), frozenset({"a.social", "b.blaming"})]
    keys = stories[0] | stories[1]
    links = links_in(
        builtin_scheme("abcd"), [Labelled(keys, (), stories), Labelled(keys, (), None)]
    )
    assert [links["together"]["a.life"][key] for key in ("b.labeling", "b.blaming")] == [2, 1]


def test_only_a_random_sample_gives_an_estimate_of_the_corpus(ada, sara, tmp_path):
    study = ada.opens_study(sara, scheme="distortions")
    rows = [post(number, "North", ["b.labeling"] * (number % 4 == 0)) for number in range(120)]
    for number, row in enumerate(rows):
        row["labels"] = ["labeling" if row["labels"] else "mental_filter"]
        if number >= 40:
            del row["labels"]
    items = ada.adds_posts(study, *rows)
    assert "No random sample" in sara.reads("estimate", study)
    with pytest.raises(Refusal, match="No random sample"):
        findings("--estimate")

    declare_random_sample(study, [item.post_id for item in items[:40]], name="posts", actor=None)
    release_variable(study.project, "clinic", actor=None)
    result = findings("--estimate", "--by", "clinic", "--table", tmp_path / "table.xlsx")
    found = result["labels"]["labeling"]
    assert (result["posts"], result["sampled"], list(result["groups"])) == (120, 40, ["North"])
    assert found["sample"]["low"] < found["low"] < 0.25 < found["high"] < found["sample"]["high"]
    table = sheet(tmp_path / "table.xlsx")
    assert (table["labeling"].count(), table["model_labeling"].count()) == (40, 120)
    assert Annotation.objects.count() == 40
    assert "more posts drawn at random" in sara.reads("estimate", study, margin=1)


def test_the_web_process_starts_without_statistics_or_plotting():
    code = "import django, sys; django.setup(); import annotator.config.urls; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"statsmodels", "matplotlib", "pandas", "pyreadstat"} & set(loaded.stdout.split())
