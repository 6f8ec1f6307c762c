from io import BytesIO

import pytest
from docx import Document

from annotator.models import Event
from tests.cast import work_off

POST = (
    "I failed my exam. My partner left. I am stupid. Nobody will love me. One exam proves little."
)
LABELS = {0: "a.study_work", 1: "a.emotional", 2: "b.labeling", 3: "b.overgeneralization"}
LABELS[4] = "d.effective"
TWO = [[0, 2, 4], [1, 3]]


def decides(senior, item, chains, labels=LABELS):
    desk = senior.gets("review_item", item.study, item.pk).context["desk"]
    keys = [labels.get(unit, "").split() for unit in range(len(item.spans))]
    decision = {"labels": keys, "chains": chains, "reason": "So.", "version": desk["version"]}
    assert senior.sends("decide", item.study, item.pk, **decision).status_code == 200
    work_off()


def signs_all(senior, item):
    for summary in item.summaries.all():
        place = summary.place._asdict()
        senior.posts("pathway", item.study, item.pk, **place, revision=summary.revision, sign="")


@pytest.fixture
def item(study, ada, jia, jon):
    item = ada.adds_post(study, POST, author="kim", date="2026-03-01")
    for junior in (jia, jon):
        junior.submits(item, LABELS, chains=TWO)
    work_off()
    return item


def test_each_chain_is_summarised_signed_and_saved_with_its_gaps(study, sara, item):
    assert {(one.chain, one.part): one.text for one in item.summaries.all()} == {
        (0, "a"): "I failed my exam.",
        (0, "b"): "I am stupid.",
        (0, "d"): "One exam proves little.",
        (1, "a"): "My partner left.",
        (1, "b"): "Nobody will love me.",
    }
    assert "Draft" in sara.reads("pathway_file", study, item.pk, "svg")
    signs_all(sara, item)
    sheet = Document(BytesIO(sara.gets("pathway_file", study, item.pk, "docx").content))
    assert sheet.paragraphs[1].text.startswith("Signed: Sara")
    assert "not disputed" in sheet.tables[1].cell(2, 2).text
    assert Event.objects.filter(verb="pathway.saved").count() == 2


def test_a_signature_follows_its_sentences_when_chains_are_renumbered(study, sara, item):
    signs_all(sara, item)
    seen = item.summaries.get(chain=0, part="a").revision
    decides(sara, item, [[1, 3], [2, 4]], LABELS | {0: ""})
    assert set(item.summaries.values_list("chain", "text", "state")) == {
        (0, "My partner left.", "signed"),
        (0, "Nobody will love me.", "signed"),
        (1, "I am stupid.", "signed"),
        (1, "One exam proves little.", "signed"),
        (0, "I failed my exam.", "retired"),
    }
    stale = {"chain": 0, "part": "a", "revision": seen, "edit": "", "text": "An exam."}
    assert "Read it again" in sara.posts("pathway", study, item.pk, **stale).text


def test_a_post_with_no_chains_recorded_says_so(study, ada, sara, item):
    imported = ada.adds_post(study, "I cried.", labels=["c"])
    assert "No chains were recorded" in sara.reads("pathway", study, imported.pk)
    assert "No chains were recorded" not in sara.reads("pathway", study, item.pk)


def test_an_authors_page_counts_beliefs_by_chain_and_disputation_in_order(study, ada, sara, item):
    ada.adds_post(study, "I am a fool.", labels=["b.labeling"], author="kim", date="2026-01-01")
    ada.adds_post(study, "I am a dunce.", labels=["b.labeling"], author="lee")
    patterns = sara.gets("author_pathways", study, item.post.author_id).context["patterns"]
    assert patterns.beliefs == [
        ("b.labeling", 2, [("a.study_work", 1)], 1),
        ("b.overgeneralization", 1, [("a.emotional", 1)], 0),
    ]
    assert patterns.replies == [False, True, False]


def test_the_live_diagram_draws_what_it_is_sent_as_text(study, jia):
    sent = {"texts": ["<b>Hi</b>", "Bad."], "labels": [["a"], ["gone"]], "chains": [[0, 1, 9]]}
    html = jia.sends("live_pathway", study, **sent, language="en").json()["html"]
    assert "&lt;b&gt;Hi" in html and "Bad." not in html
