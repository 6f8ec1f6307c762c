import pytest

from inference.summaries.faithfulness.check import check_statements
from inference.summaries.interface import Passage


@pytest.fixture
def kinds(monkeypatch, tmp_path):
    """With no entailment model, so that the rules alone answer."""
    monkeypatch.setenv("PATHWAYS_ENTAILMENT_MODEL", str(tmp_path / "absent"))

    def check(source, statement, language):
        [verdict] = check_statements([(statement, Passage([source], language))])
        return {flag.kind for flag in verdict.flags}

    return check


@pytest.mark.parametrize(
    ("kind", "language", "source", "statement"),
    [
        ("negation", "en", "I never told my doctor.", "I told my doctor."),
        ("modality", "es", "Quiero dejar la carrera.", "Dejé la carrera."),
        ("number", "zh", "我已经失眠三天了。", "我已经失眠三个月了。"),
        ("person", "en", "My brother shouted at me.", "My father shouted at me."),
        ("cause", "en", "I drink and I feel lonely.", "I drink because I feel lonely."),
    ],
)
def test_each_kind_of_change_is_named(kinds, kind, language, source, statement):
    assert kind in kinds(source, statement, language)


def test_without_the_model_only_a_quotation_passes_unflagged(kinds):
    assert kinds("I slept badly again.", "I slept badly again.", "en") == set()
    assert kinds("I slept badly again.", "I slept badly.", "en") == {"unchecked"}
