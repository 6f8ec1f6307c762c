from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.domain.studies.codebooks import Entry, label_documents, read_codebook
from annotator.domain.studies.schemes import parse_scheme

CELLS = (
    st.sampled_from(["Name", "Code", "Parent", "Scale", "0-4", "希望", "a", '"', ""]) | st.text()
)


def test_a_codebook_needs_no_headings():
    entries = read_codebook("Hope,Looks ahead.\n\nFear")
    assert entries == [Entry("Hope", definition="Looks ahead."), Entry("Fear")]


@given(st.lists(st.lists(CELLS, max_size=4).map("\t".join), max_size=5).map("\n".join))
def test_whatever_is_pasted_gives_named_labels_or_a_refusal(pasted):
    with suppress(Refusal):
        entries = read_codebook(pasted)
        tree = parse_scheme({"name": "own", "labels": list(label_documents(entries, "zh", None))})
        assert {entry.name for entry in entries} <= {tree.name_of(key, "zh") for key in tree.keys}
