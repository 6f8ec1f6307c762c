import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.actions.studies.projects import configure_study
from annotator.domain.errors import Refusal
from annotator.models import Assignment, Job, Prediction, Study, TrainedModel
from annotator.queries.learning import is_done_by_llm
from inference.encoders import embeddings
from tests.cast import command, json_lines, read_lines, work_off
from tests.tiny_models import tiny_model

# Words that the starter cannot know, so that only learning from the project can find the labels.
CODES = {"zork": "a.life", "quux": "b.blaming", "plugh": "d.effective"}


def coded_posts(count, split, codes=CODES):
    return [
        {"text": f"{word} {split} {n} {word}", "labels": [key], "split": split}
        for n in range(count)
        for word, key in codes.items()
    ]


@pytest.fixture
def labelled(study, ada):
    ada.adds_posts(
        study, *coded_posts(20, "train"), *coded_posts(4, "validation"), *coded_posts(4, "test")
    )
    return study


def trains(*flags):
    return command("train", "--project", "Study", "--json", *flags)


def test_quick_learns_is_recorded_and_once_promoted_suggests_for_open_posts(labelled, ada, jia):
    item = ada.adds_post(labelled, "quux once more quux")
    work_off(models=True)
    assert item.prediction.source == "starter"

    result = trains("--promote")
    assert result["test"]["micro_f1"] > 0.9 and result["test"]["labels"]["b.blaming"]["recall"] == 1
    model = TrainedModel.objects.get()
    assert model.record["texts"] == {"train": 60, "validation": 12, "test": 12}
    assert (
        len(model.dataset.digest) == 64
        and model.record["energy_kwh"] > 0
        and model.record["co2_kg"] > 0
    )
    assert "Model card" in ada.reads("model", labelled, model.pk)
    work_off(models=True)
    assert jia.claims(labelled)["suggestions"] == [["b.blaming"]]


def test_too_little_data_says_what_is_missing(study, ada):
    ada.adds_post(study, "Only one.", labels=["a"])
    with pytest.raises(
        Refusal, match="needs 50 labelled texts in the training split, and there are 1"
    ):
        trains("--recipe", "best")
    assert trains()["test"] is None


def test_a_worse_model_asks_first_and_promotion_can_be_rolled_back(labelled, ada):
    trains("--promote")
    ada.adds_posts(
        labelled,
        *(post | {"split": "train", "labels": ["c"]} for post in coded_posts(30, "validations")),
    )
    trains()
    good, bad = labelled.trained_models.order_by("number")
    assert bad.record["against"]["difference"] < 0, bad.record
    assert "scores lower" in ada.posts("model", labelled, bad.pk).text
    ada.posts("models", labelled, compare="", first=good.pk, second=bad.pk)
    work_off()
    assert "Worse, beyond chance." in ada.reads("models", labelled)

    ada.posts("model", labelled, bad.pk, even_if_worse="on")
    assert labelled.trained_models.get(is_in_use=True) == bad
    for _ in ("a click", "the same again, from a stale page"):
        ada.posts("models", labelled, roll_back=bad.pk)
        assert labelled.trained_models.get(is_in_use=True) == good


@pytest.mark.parametrize("purpose", ["labels", "summaries"])
def test_a_model_replaces_the_language_model_only_when_asked(study, ada, purpose):
    rows = Study.objects.filter(pk=study.pk)
    rows.update(llm_strategy="basic", summariser="llm")
    model = study.trained_models.create(number=1, purpose=purpose)
    assert "Also stop using the language model" in ada.reads("model", study, model.pk)
    ada.posts("model", study, model.pk)
    ada.posts("models", study, roll_back=model.pk)
    assert is_done_by_llm(rows.get(), purpose)
    ada.posts("model", study, model.pk, replaces_llm="on")
    assert not is_done_by_llm(rows.get(), purpose)


def test_automatic_retraining_promotes_only_on_a_validation_gain(study, ada):
    configure_study(study, actor=None, retrain_after=30)
    ada.adds_posts(study, *coded_posts(4, "validation"))
    work_off()
    assert not study.trained_models.exists()
    for start in (0, 30):
        ada.adds_posts(study, *coded_posts(20, "train")[start : start + 30])
        work_off()
    assert list(study.trained_models.order_by("number").values_list("is_in_use", flat=True)) == [
        True,
        False,
    ]


def test_a_model_travels_as_a_folder_with_no_pickle(labelled, ada, tmp_path):
    trains("--promote")
    (tmp_path / "m.zip").write_bytes(
        b"".join(ada.gets("model_download", labelled, labelled.trained_models.get().pk))
    )
    assert zipfile.ZipFile(tmp_path / "m.zip").namelist() == [
        "adapter.safetensors.zst",
        "classifier.json",
        "linear.safetensors",
        "starter.safetensors",
    ]
    command("export_model", "--project", "Study", "--output", tmp_path / "folder")
    other = ada.opens_study(name="Other")
    command("import_model", tmp_path / "folder", "--project", "Other", "--promote")
    (tmp_path / "in.jsonl").write_bytes(
        json_lines([{"id": "x", "text": "zork again. quux again."}])
    )
    for project in ("Study", "Other"):
        command(
            "predict", tmp_path / "in.jsonl", "--project", project, "--output", tmp_path / project
        )
    assert read_lines(tmp_path / "Study") == read_lines(tmp_path / "Other")

    risk = ada.opens_study(name="Risk", scheme="suicide-risk")
    for study, content in ((risk, (tmp_path / "m.zip").read_bytes()), (other, b"not a zip")):
        ada.posts("models", study, adopt="", file=SimpleUploadedFile("m.zip", content))
    work_off()
    errors = [job.error_text for job in Job.objects.filter(state="failed").order_by("created_at")]
    assert "another scheme" in errors[0] and "not a model" in errors[1]


@pytest.mark.parametrize(
    ("recipe", "kind"), [("best", "ernie"), ("best", "roberta"), ("paper", "ernie"), ("lsan", "")]
)
def test_each_neural_recipe_trains_exports_and_predicts(labelled, tmp_path, recipe, kind):
    flags = ["--encoder", tiny_model(kind, tmp_path / kind)] if kind else []
    result = trains("--recipe", recipe, "--promote", *flags)
    assert recipe == "paper" or result["test"]["micro_f1"] > 0.9
    curve = labelled.trained_models.get().record["curve"]
    assert len([step for step, _, validation_f1 in curve if validation_f1 is not None]) >= 3

    (tmp_path / "in.txt").write_text("zork " * 600)
    command(
        "predict",
        tmp_path / "in.txt",
        "--whole",
        "--project",
        "Study",
        "--output",
        tmp_path / "out",
    )
    [unit] = read_lines(tmp_path / "out")[0]["units"]
    assert unit["end"] == 3000 and all(
        unit["scores"][key] <= unit["scores"][key[0]] for key in unit["scores"]
    )


@pytest.mark.parametrize("kind", ["pegasus", "t5", "bart"])
def test_a_summariser_trains_on_imported_pairs(db, tmp_path, kind):
    rows = [
        {
            "id": n,
            "content": f"day {n} was bad.",
            "title": "a bad day",
            "split": "test" if n < 2 else "train",
        }
        for n in range(12)
    ]
    (tmp_path / "pairs.jsonl").write_bytes(json_lines(rows))
    command("import_posts", tmp_path / "pairs.jsonl", "--project", "Study")
    result = trains(
        "--recipe", "summary", "--promote", "--encoder", tiny_model(kind, tmp_path / kind)
    )
    model = TrainedModel.objects.get()
    assert set(result["test"]) >= {"rouge_1", "rouge_2", "rouge_l", "bleu_4"}
    assert (model.record["texts"], model.study.summariser) == ({"train": 10, "test": 2}, "local")


def test_lora_saves_a_merged_chat_model_and_is_not_promoted(labelled, tmp_path):
    with pytest.raises(Refusal, match="not promoted"):
        trains("--recipe", "lora", "--promote")
    base = tiny_model("llama", tmp_path / "llama")
    assert trains("--recipe", "lora", "--encoder", base)["test"]["texts"] == 12
    tuned = (labelled.trained_models.get().folder / "model.safetensors").read_bytes()
    assert tuned != (base / "model.safetensors").read_bytes()


def test_a_wrong_final_label_is_listed_for_a_second_look(labelled, ada, sara):
    wrong = ada.adds_post(labelled, "zork train 99 zork", labels=["b.blaming"])
    sara.posts("suspects", labelled)
    work_off()
    assert [suspect.item for suspect in sara.gets("suspects", labelled).context["page"]] == [wrong]
    sara.decides(wrong, {0: "a.life"}, reason="A slip.")
    assert not sara.gets("suspects", labelled).context["page"]


def test_ordering_the_queue_leaves_test_items_in_their_places(study, ada):
    texts = [
        "I am so sad.",
        "I am so very sad.",
        "Maybe it could be fine or not.",
        "I lost my job.",
        "Hm.",
        "I feel sad.",
    ]
    items = ada.adds_posts(
        study,
        *({"text": text, "split": "test" if at == 3 else "train"} for at, text in enumerate(texts)),
    )
    configure_study(study, actor=None, orders_queue=True)
    work_off(models=True)
    queue = [seat.item for seat in Assignment.objects.order_by("-priority")]
    assert queue != items and set(queue) == set(items) and queue[3] == items[3]


def test_with_no_encoder_labelling_works_and_the_page_says_why(
    study, ada, jia, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATHWAYS_SENTENCE_ENCODER", str(tmp_path / "absent"))
    assert embeddings.sentence_encoder().endswith("absent")
    item = ada.adds_post(study, "I cannot sleep.")
    work_off(models=True)
    assert (
        jia.claims(study)["why_no_suggestions"] == "no_encoder" and not Prediction.objects.exists()
    )
    assert "could not be downloaded" in ada.reads("dashboard", study)
    jia.submits(item, {0: "a.symptom"})
