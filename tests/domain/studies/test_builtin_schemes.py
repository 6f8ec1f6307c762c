import pytest

from annotator.domain.studies.schemes import builtin_names, builtin_scheme


@pytest.mark.parametrize("name", builtin_names())
def test_every_label_is_explained_in_three_languages_and_found_by_every_spelling(name):
    tree = builtin_scheme(name)
    for label in tree.labels:
        for part in (label.name, label.definition, label.examples, label.not_to_confuse):
            assert all(part[language] for language in ("en", "zh", "es"))
        for spelling in (label.key, *label.name.values(), *label.aliases):
            assert tree.key_for(spelling.upper()) == label.key


def test_the_spellings_of_published_files_are_known():
    assert builtin_scheme("distortions").key_for("应该式") == "should_statements"
    assert [builtin_scheme("suicide-risk").key_for(digit) for digit in "01"] == ["low", "high"]
    assert builtin_scheme("abcd").shortcuts["b.labeling"] == "b9"
