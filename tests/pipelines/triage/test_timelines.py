import numpy as np
import pytest

from annotator.actions.triage.flags import escalate
from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import builtin_scheme
from annotator.formats.posts.gold import read_gold
from annotator.models import Flag, Item, Post, Prediction, Study
from inference.classifiers import Example, Task, load_classifier, train
from inference.timelines import paper
from inference.timelines.messages import joined
from inference.timelines.metrics import alarm_figures, early_figures
from inference.timelines.windowed import cleaned
from tests.cast import command, json_lines, read_lines, work_off
from tests.tiny_models import tiny_model

SCHEME = "suicide-risk-timeline"
NEUTRAL = "Nice weather on day {}."
OWN, OTHERS = (
    "I keep thinking about killing myself, week {}.",
    "You matter, please call your doctor, week {}.",
)


def histories(count, start=0):
    return {
        f"user{n}": [NEUTRAL.format(n), (OWN if n % 2 else OTHERS).format(n)]
        for n in range(start, start + count)
    }


def write(path, authors):
    path.write_bytes(
        json_lines(
            {"author": name, "text": text} for name, texts in authors.items() for text in texts
        )
    )
    return path


def load(tmp_path, authors, split):
    (gold := tmp_path / "gold.csv").write_text(
        "Subject,label\n" + "".join(f"{name},{int(name[4:]) % 2}\n" for name in authors)
    )
    file = write(tmp_path / "posts.jsonl", authors)
    return command(
        "import_posts",
        file,
        "--gold",
        gold,
        "--project",
        "tl",
        "--scheme",
        SCHEME,
        "--split",
        split,
        "--json",
    )


def test_the_worked_case_of_the_evaluation_script():
    figures = alarm_figures([True, True, True, False, False], [1, 7, None, 3, None])
    wanted = {
        "erde_5": 0.4998,
        "erde_30": 0.32,
        "latency_tp": 4,
        "speed": 0.9513,
        "latency_weighted_f1": 0.6342,
    }
    assert {name: round(figures[name], 4) for name in wanted} == wanted
    assert (
        alarm_figures([True], [None])["latency_tp"] is None
        and alarm_figures([True], [10**6])["erde_5"] == 1
    )
    assert (
        early_figures([True, False], [np.array([-1, 2]), np.array([1])])["precision_at"]["1"]["5"]
        == 0.2
    )


def test_the_papers_cleaning():
    assert (
        cleaned("nooooooo #MeSientoMal \\u00e1 https://x.example/a 😭")
        == "nooo Me Siento Mal url loudly crying face"
    )


@pytest.mark.parametrize("recipe", ["quick", "best", "paper"])
def test_no_recipe_looks_ahead(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "EPOCHS", 1)
    examples = [
        Example(joined(texts), {("low", "high")[n % 2]})
        for n, texts in enumerate(histories(12).values())
    ]
    encoder = str(tiny_model("roberta", tmp_path / "encoder")) if recipe == "paper" else None
    train(recipe, Task(("low", "high"), False, is_timeline=True), examples, encoder=encoder).save(
        tmp_path / "model"
    )
    messages = [NEUTRAL * 9, OWN, OTHERS * 5]
    whole, *prefixes = load_classifier(tmp_path / "model").curves(
        [joined(messages[:upto]) for upto in (3, 1, 2)]
    )
    assert len(whole) == 3 and all(np.allclose(whole[: len(prefix)], prefix) for prefix in prefixes)


@pytest.mark.parametrize(
    "content",
    [
        b"subject7  1\nsubject8 0",
        "Gold\n\nLabel;Subject\nHIGH;subject7\n0;subject8\n".encode("utf-16"),
    ],
)
def test_gold_files_as_people_save_them(content, tmp_path):
    (file := tmp_path / "gold.txt").write_bytes(content)
    assert read_gold(file, builtin_scheme(SCHEME)) == {"subject7": "high", "subject8": "low"}
    file.write_text("a,1\nb,0.4\n")
    with pytest.raises(Refusal, match="line 2"):
        read_gold(file, builtin_scheme(SCHEME))


def test_import_train_predict_and_export_and_back(ada, tmp_path):
    assert load(tmp_path, histories(20), "train") == {
        "posts": 40,
        "labelled": 20,
        "duplicates": 0,
        "rejected": 0,
    }
    assert load(tmp_path, histories(20), "train")["labelled"] == 0
    load(tmp_path, histories(6, 20), "test")
    figures = command("train", "--project", "tl", "--promote", "--json")["test"]
    assert (figures["early"]["macro_f1"], figures["early"]["latency_tp"]) == (1, 2) and figures[
        "early"
    ]["kwh_per_round"] > 0
    study = Study.objects.get()
    assert "ERDE 5" in ada.reads("model", study, study.trained_models.get().pk)
    command(
        "predict",
        write(tmp_path / "new.jsonl", histories(2, 30)),
        "--project",
        "tl",
        "--output",
        out := tmp_path / "out",
    )
    assert [(row["author"], row["labels"], row["round"]) for row in read_lines(out)] == [
        ("user30", ["low"], None),
        ("user31", ["high"], 2),
    ]

    def exported(project):
        command(
            "export_dataset",
            "--project",
            project,
            "--format",
            "jsonl",
            "--output",
            path := tmp_path / f"{project}.jsonl",
        )
        return [
            (row["text"], row["units"], len(row["messages"]), row["split"])
            for row in read_lines(path)
        ]

    rows = exported("tl")
    command("import_posts", tmp_path / "tl.jsonl", "--project", "copy", "--scheme", SCHEME)
    assert len(rows) == 26 and exported("copy") == rows
    for format in ("parquet", "xlsx", "huggingface", "label-studio", "chat"):
        assert (
            command(
                "export_dataset",
                "--project",
                "tl",
                "--format",
                format,
                "--output",
                tmp_path / format,
                "--json",
            )["posts"]
            == 26
        )


def test_new_messages_extend_a_timeline_and_the_first_alarm_stands(ada, tmp_path):
    load(tmp_path, histories(20), "train")
    command("train", "--project", "tl", "--promote")
    study = Study.objects.get()

    def sends(text, date):
        post = {"text": text, "author": "new", "date": f"2024-03-{date}T10:00:00Z"}
        assert (
            ada.api()
            .post(f"/api/v1/studies/{study.pk}/posts", {"posts": [post]}, "application/json")
            .status_code
            == 201
        )
        work_off()
        return Prediction.objects.get(item=Item.objects.latest("pk"))

    assert sends(NEUTRAL.format(99), 10).alarm is None
    alarm = sends(OWN.format(99), 11).alarm
    assert "alarm" in Flag.objects.get(pk=alarm).reasons
    later = sends(OWN.format(98), "01")
    assert (
        later.alarm == alarm
        and len(later.curve) == 3
        and later.curve[0]["post"] == Post.objects.latest("pk").pk
    )
    assert study.items.count() == 21


def test_raters_mark_an_onset_and_a_different_one_is_a_dispute(ada, jia, jon, sara):
    study = ada.opens_study(jia, jon, sara, scheme="depression")
    assert "needs an author" in str(ada.uploads(study, json_lines([{"text": "Alone."}])).findings)
    [item] = ada.adds_posts(study, *({"author": "kit", "text": text} for text in ("One.", "Two.")))
    first, second = Post.objects.order_by("pk")
    seat = jia.claims(study)
    assert (
        "first message"
        in jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "depressed"})).json()[
            "message"
        ]
    )
    needless = jia.answer(jia.claims(study), {0: "control"}, onset=first.pk)
    assert "takes none" in jia.sends("submit", study, seat["id"], **needless).json()["message"]
    jia.submits(item, {0: "depressed"}, onset=first.pk)
    jon.submits(item, {0: "depressed"}, onset=second.pk)
    assert [found.dispute for found in sara.disputes(study)] == ["onset"]
    assert command("agreement", "--project", "Study", "--json")["items"] == 1

    ada.posts("erase", study, post=first.pk)
    work_off()
    assert Item.objects.get().post == second and "Two." in sara.reads("review_item", study, item.pk)


@pytest.mark.parametrize("is_served", [True, False])
def test_a_label_covers_what_its_rater_saw_and_a_new_flag_sends_it_back(
    is_served, ada, sara, tmp_path
):
    def exported(*flags):
        path = tmp_path / "out.jsonl"
        command("export_dataset", "--project", "tl", "--format", "jsonl", "--output", path, *flags)
        return {len(row["messages"]): row["units"][0]["labels"] for row in read_lines(path)}

    study = ada.opens_study(sara, scheme=SCHEME, name="tl")
    load(tmp_path, {"user0": ["Nice weather."], "user2": ["A walk.", "A good book."]}, "train")
    assert exported() == {1: ["low"], 2: ["low"]}
    later = {"user0": ["We made soup.", "The bus was late."], "user2": [OWN.format(1)]}
    command("import_posts", write(tmp_path / "later.jsonl", later), "--project", "tl")
    if is_served:
        work_off()
    assert exported() == {1: ["low"]}
    [item] = sara.disputes(study)
    assert item.dispute == "news"

    version = sara.gets("review_item", study, item.pk).context["desk"]["version"]
    onset = Post.objects.get(text=OWN.format(1)).pk
    sara.sends(
        "decide", study, item.pk, labels=[["high"]], reason="Now", version=version, onset=onset
    )
    assert exported() == {1: ["low"], 3: ["high"]}


def test_a_message_that_is_flagged_after_the_label_sends_it_back_unless_its_rater_saw_it(
    ada, jia, sara
):
    study = ada.opens_study(jia, sara, scheme="depression", raters_per_item=1)
    item = ada.adds_post(study, "We made soup.", author="kit")
    jia.submits(item, {0: "control"})
    ada.adds_posts(study, {"text": "The bus was late.", "author": "kit"})
    seen, unseen = Post.objects.order_by("pk")
    escalate(seen, actor=sara.user)
    assert sara.disputes(study) == []
    escalate(unseen, actor=sara.user)
    assert sara.disputes(study) == [item]
