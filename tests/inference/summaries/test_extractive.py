from hypothesis import given, settings
from hypothesis import strategies as st

from inference.summaries.extractive import USUAL_STATEMENTS, ExtractiveSummariser, quoted
from inference.summaries.faithfulness.omissions import completed, omissions
from inference.summaries.interface import Draft, Passage, Statement, join_sentences
from inference.summaries.words import fold, words


def cited(sentences, language="en"):
    [draft] = ExtractiveSummariser().summarise([Passage(sentences, language)])
    return [statement.cites[0] for statement in draft.statements]


def test_a_repeated_sentence_is_quoted_once():
    assert cited(["我好累。", "我好累！", "考试没考好。"], "zh") == [0, 2]


def test_sentences_on_the_main_theme_win_over_asides():
    sentences = [
        "Hi.",
        "I failed the chemistry exam on Monday.",
        "Anyway.",
        "My father shouted about the exam all night.",
        "Failing means losing my scholarship.",
    ]
    assert cited(sentences) == [1, 3, 4]


def test_a_part_made_only_of_emoji_is_still_quoted():
    assert cited(["😭😭"]) == [0]


def test_unfinished_sentences_are_closed_when_joined():
    assert join_sentences(["好累", "睡不着！"], "zh") == "好累。睡不着！"
    assert join_sentences(["so tired", "Why?"], "en") == "so tired. Why?"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=30), max_size=8), st.sampled_from(["zh", "en", "es"]))
def test_every_statement_is_the_sentence_that_it_cites(sentences, language):
    [draft] = ExtractiveSummariser().summarise([Passage(sentences, language)])
    assert len(draft.statements) <= USUAL_STATEMENTS
    assert bool(draft.statements) == any(text.strip() for text in sentences)
    assert all(text == sentences[at] for text, (at,) in draft.statements)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_words_keep_their_offsets(text):
    assert all(fold(text[start:end]) == word for start, end, word in words(text))


SENTENCE = st.tuples(
    st.text("abc ", min_size=1).filter(str.strip),
    st.lists(st.sampled_from(["b.labeling", "b.blaming", "b.mental_filter"]), max_size=2),
    st.booleans(),
)


@given(st.lists(SENTENCE, min_size=1, max_size=12))
def test_every_subtype_and_flagged_sentence_is_quoted_and_so_nothing_is_omitted(rows):
    sentences, subtypes, flags = zip(*rows, strict=True)
    flagged = [at for at, is_flagged in enumerate(flags) if is_flagged]
    passage = Passage(sentences, "en", "b", subtypes, flagged)
    statements = quoted(passage).statements
    chosen = [at for _, (at,) in statements]
    assert set(flagged) <= set(chosen)
    assert {key for at in chosen for key in subtypes[at]} == set().union(*subtypes)
    assert not omissions(join_sentences([text for text, _ in statements], "en"), passage)


def test_a_models_draft_gets_the_flagged_sentence_and_the_subtype_that_it_left_out():
    passage = Passage(
        ["I cry most nights.", "I stopped seeing friends.", "I have the pills and will end it."],
        "en",
        "c",
        [["c.emotional"], ["c.behavioral"], ["c"]],
        [2],
    )
    draft = Draft([Statement("The writer will cry most nights, and has pills.", (0, 2))])
    assert [cites for _, cites in completed(draft, passage).statements] == [(0, 2), (1,), (2,)]
