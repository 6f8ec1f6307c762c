from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.choices import (
    Choice,
    carry_over,
    disagreements,
    likeness,
    most_specific,
    with_ancestors,
)
from annotator.domain.posts.aligning import choices_from, units_around
from annotator.domain.posts.segmentation import check_spans, spans_from_lines
from annotator.domain.studies.schemes import builtin_scheme

ABCD = builtin_scheme("abcd")
answers = st.sets(st.builds(Choice, st.integers(0, 2), st.sampled_from(ABCD.keys)))
texts = st.text(st.sampled_from("ab 好。!\n😀"), min_size=1).filter(str.strip)


@given(answers, answers)
def test_two_answers_are_alike_exactly_when_nothing_differs(first, second):
    assert disagreements(first, most_specific(first), with_ancestors(first)) == []
    assert (likeness(first, second) == 1) == (disagreements(first, second) == [])


@given(answers)
def test_merging_sentences_loses_no_label(answer):
    merged = carry_over(answer, [(0, 3), (4, 8), (9, 12)], [(0, 12)])
    assert merged == {(0, key) for _, key in answer}


@given(texts)
def test_lines_typed_by_a_senior_give_sentences_that_cover_the_post(text):
    spans = spans_from_lines(text, text)
    check_spans(spans, text)
    assert [text[start:end] for start, end in spans] == [
        line.strip() for line in text.split("\n") if line.strip()
    ]


@given(texts, st.data())
def test_an_imported_span_stays_a_unit_with_its_label(text, data):
    start = data.draw(
        st.sampled_from([at for at, character in enumerate(text) if character.strip()])
    )
    span = (start, data.draw(st.integers(start + 1, len(text))))
    units = units_around(text, [span])
    check_spans(units, text)
    assert choices_from([(*span, "乱贴标签")], units, ABCD) == {(units.index(span), "b.labeling")}
