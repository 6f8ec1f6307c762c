from annotator.domain.studies.schemes import builtin_scheme, parse_scheme
from annotator.models import Prediction
from annotator.pipelines.learning.classifying import classifier_of, turns_before
from annotator.pipelines.learning.training.reviews import current_units
from tests.cast import work_off

PETS_AND_MONEY = {
    "name": "topics",
    "labels": [
        {"key": "pets", "name": "Pets", "examples": ["My dog is ill.", "The cat ran away."]},
        {
            "key": "money",
            "name": "Money",
            "definition": "Debts, rent, bills or wages.",
            "examples": ["I cannot pay what I owe."],
        },
    ],
}


def test_a_scheme_of_ones_own_suggests_from_its_guide_in_any_language():
    model = classifier_of(None, parse_scheme(PETS_AND_MONEY))
    texts = ["Mi perro está enfermo.", "我付不起房租和账单。", "Lovely sunshine this morning."]
    assert model.predict(texts) == [["pets"], ["money"], []]
    names_only = {"name": "bare", "labels": [{"key": key, "name": key} for key in "pq"]}
    assert classifier_of(None, parse_scheme(names_only)) is None


def test_a_label_added_to_a_built_in_scheme_is_suggested_beside_the_starters():
    document = builtin_scheme("abcd").as_document()
    examples = ["My dog was put down.", "Our cat has gone missing.", "The puppy is at the vet."]
    document["labels"].append({"key": "a.pets", "name": "Pets", "examples": examples})
    model = classifier_of(None, parse_scheme(document))
    pet, work = model.predict_proba(["My old dog went missing.", "I was fired on Monday."])
    column = model.keys.index("a.pets")
    assert pet[column] > 2 * work[column]
    assert model.decide(work[None]) == [["a", "a.study_work"]]


def test_the_models_page_counts_the_suggestions_that_raters_kept(study, ada, jia):
    assert "fills in" in ada.reads("models", study)
    item = ada.adds_post(study, "I lost my job. I am useless. I cried.", split="train")
    work_off()
    suggestions = [(0, "a.life"), (1, "b"), (2, "c.emotional")]
    Prediction(item=item, source="starter", spans=item.spans, suggestions=suggestions).save()
    jia.submits(item, {0: "a.study_work", 1: "b.labeling", 2: "c.emotional"})
    page = ada.gets("models", study)
    assert "Raters kept 67% of the last 3 suggestions" in page.text
    shares = {key: tally.share for key, tally in page.context["accepted_labels"]}
    assert shares == {"a": 1, "a.life": 0, "b": 1, "c": 1, "c.emotional": 1}
    assert len(page.context["acceptance"].by_week) == 1


def test_a_turn_is_read_beside_the_turn_before_it(study, ada):
    turns = [
        {"text": text, "conversation": "one", "speaker": "client"} for text in ("Well?", "No.")
    ]
    first, second = ada.adds_posts(
        study, *(turn | {"labels": ["a"], "split": "train"} for turn in turns)
    )
    assert turns_before([first.pk, second.pk]) == {second.pk: "Well?"}
    assert [one.text.before for one in current_units(study)["train"].examples] == ["", "Well?"]
