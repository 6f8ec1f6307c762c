import pytest
from rouge_score.rouge_scorer import RougeScorer

from inference.summaries.metrics import overlap_figures


def test_english_rouge_is_the_reference_implementations():
    candidate, reference = "I'm worried about my 2 exams.", "I am worried that exams will go badly."
    expected = RougeScorer(["rouge1", "rouge2", "rougeL"]).score(reference, candidate)
    figures = overlap_figures([candidate], [reference])
    for name, score in expected.items():
        assert figures[f"rouge_{name[-1].lower()}"] == pytest.approx(score.fmeasure, abs=1e-12)


def test_chinese_counts_by_character():
    figures = overlap_figures(["我今天很累"], ["我今天很烦"])
    assert figures["rouge_1"] == pytest.approx(4 / 5)
    assert figures["rouge_2"] == pytest.approx(3 / 4)
    assert figures["bleu_4"] == pytest.approx((4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)


def test_spanish_words_stay_whole():
    assert overlap_figures(["años"], ["niños"])["rouge_1"] == 0


def test_an_empty_summary_scores_nothing():
    assert set(overlap_figures([""], ["I am tired."]).values()) == {0}
