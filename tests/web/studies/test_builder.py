from django.urls import reverse

from annotator.domain.studies.schemes import builtin_scheme
from annotator.models import Study

CODEBOOK = """Code\tName\tParent\tDefinition\tScale\tTolerance\tNotes
W1\tMoney\tWorry\t"Rent, debts
or bills."
S\tSeverity\t\tHow bad it is.\t0–4\t1\tPilot only
W2\tHealth\tWorry\tIllness.
"""


def presses(person, page, **fields):
    """Send the builder back as its page shows it."""
    shown = [page.context["form"], page.context["rows"].management_form, *page.context["rows"]]
    values = {field.html_name: field.value() for form in shown for field in form}
    sent = {name: value for name, value in values.items() if value not in (None, False)}
    return person.client.post(reverse("design_project"), sent | fields)


def test_a_pasted_codebook_becomes_a_study(ada):
    page = presses(ada, ada.client.get(reverse("design_project")), paste="", codebook=CODEBOOK)
    assert 'data-key="s.4"' in page.text
    refused = presses(ada, page, create="", name="Worries", **{"form-1-name": ""})
    assert "Label 2 needs a name" in refused.text and "Rent, debts" in refused.text

    presses(ada, page, create="", name="Worries")
    tree = Study.objects.get().tree
    assert tree.keys[:5] == ("worry", "worry.w1", "worry.w2", "s", "s.0")
    assert (tree.key_for("w2"), tree.key_for("money")) == ("worry.w2", "worry.w1")
    assert tree.scales["s"].tolerance == 1


def test_a_built_in_scheme_keeps_the_translations_of_what_is_not_rewritten(ada):
    page = presses(ada, ada.client.get(reverse("design_project")), load="", builtin="abcd")
    page = presses(ada, page, remove=1, **{"form-2-name": "People"})
    presses(ada, page, create="", name="Mine")
    tree, builtin = Study.objects.get().tree, builtin_scheme("abcd")
    assert (tree.name, tree.level, "a.symptom" in tree.keys) == ("abcd", "sentence", False)
    assert tree.by_key["a.social"].name == {"en": "People"}
    assert tree.by_key["a.life"].examples == builtin.by_key["a.life"].examples
