import json

import pytest

from annotator.domain.errors import Refusal
from annotator.models import Import, Item, Post, Project, Study
from annotator.models.privacy.encryption import decrypt, keyed_digest
from tests.cast import command, final_labels, json_lines, read_lines, url, work_off
from tests.formats.posts.files import zipped

pytestmark = pytest.mark.django_db


def counts(posts=0, labelled=0, duplicates=0, rejected=0):
    return {"posts": posts, "labelled": labelled, "duplicates": duplicates, "rejected": rejected}


def test_the_same_file_twice_adds_nothing_but_two_authors_may_say_the_same(imports):
    rows = [{"author": "one", "text": "好累"}, {"author": "two", "text": "好累"}]
    assert imports(rows) == counts(posts=2)
    assert imports(rows) == counts(duplicates=2)


def test_a_broken_line_is_named_and_nothing_is_stored_until_it_is_skipped(imports):
    content = b'{"text": "one"}\n{"text": "two\n{"text": "three"}\n'
    with pytest.raises(Refusal, match=r"line 2: This is not valid JSON"):
        imports(content)
    assert imports(content, "--dry-run") == counts(posts=2, rejected=1)
    assert not Project.objects.exists()
    assert imports(content, "--skip-bad-rows") == counts(posts=2, rejected=1)


@pytest.mark.parametrize("text", [r"half \ud83d emoji", r"null \u0000 here"])
def test_broken_characters_reject_their_row(imports, text):
    with pytest.raises(Refusal, match="line 1: The text holds a null character or half an emoji"):
        imports(f'{{"text": "{text}"}}'.encode())
    assert imports(f'{{"text": "fine", "other": "{text}"}}'.encode()) == counts(posts=1)


def test_posts_are_masked_and_cut_before_anyone_sees_them(imports):
    text = "😀好累。\r\nMail  me at kim@example.org!! 👨‍👩‍👧 We left."
    imports([{"text": text, "author": "kim88"}])
    post = Post.objects.get()
    assert (post.text, decrypt(post.original)) == ("", text)
    work_off()
    item = Item.objects.get()
    assert item.post.text == text.replace("kim@example.org", "█" * 15)
    assert item.sentences[0] == "😀好累。" and any(
        "👨‍👩‍👧" in sentence for sentence in item.sentences
    )
    assert "kim" not in item.post.author.pseudonym


def test_authors_and_texts_stay_on_one_side_of_the_split(imports):
    imports([{"author": f"a{n % 200}", "text": f"Post {n}"} for n in range(600)])
    sides = set(Post.objects.values_list("author", "split"))
    assert len(sides) == 200
    assert 100 < sum(split == "train" for _, split in sides) < 140

    imports([{"author": f"b{n}", "text": "The same words"} for n in range(20)], project="q")
    assert Post.objects.filter(project__name="q").values("split").distinct().count() == 1
    imports([{"id": "1", "text": "Twin", "author": "c"}], "--split", "train", project="r")
    imports([{"id": "2", "text": "Twin"}], "--split", "test", project="r")
    assert set(Post.objects.filter(project__name="r").values_list("split", flat=True)) == {"test"}


@pytest.mark.parametrize(
    "content",
    [
        'text,labels\nI am a fool,"labeling, Magnification"\n',
        "正文,标签\nI am a fool,乱贴标签；放大\n",
        "text\t乱贴标签\t应该式\tMAGNIFICATION\nI am a fool\t1\t0\t1\n",
        "text,labels\nI am a fool,\"['labeling', 'magnification']\"\n",
    ],
)
def test_labels_may_be_lists_names_or_columns(imports, content):
    assert imports(content.encode(), "--scheme", "distortions", name="posts.csv") == counts(1, 1)
    work_off()
    assert Item.objects.get(state="final").final.choices == {(0, "labeling"), (0, "magnification")}


def test_labels_that_the_scheme_lacks_are_never_dropped_silently(imports):
    with pytest.raises(Refusal, match="has no label called “sadness”"):
        imports([{"text": "So low", "labels": ["sadness"]}])
    with pytest.raises(Refusal, match="looks like a label"):
        imports("内容,高自杀风险,低自杀风险\n好累,0,1\n".encode(), name="posts.csv")


def test_raters_columns_become_their_answers_in_one_file_or_several(imports):
    def rows(rater, *labels):
        return [
            {"id": n, "text": f"Text {n}", "annotator": rater, "label": label}
            for n, label in enumerate(labels)
        ]

    assert imports(rows("x", "yes", "no"), "--scheme", "from-labels") == counts(2, 2)
    work_off()
    assert not Study.objects.get().tree.multiple
    assert set(Item.objects.values_list("state", flat=True)) == {"open"}
    assert imports(rows("y", "yes", "yes")) == counts(labelled=2)
    assert imports(rows("y", "yes", "yes")) == counts(duplicates=2)
    work_off()
    assert list(Item.objects.order_by("pk").values_list("state", flat=True)) == [
        "final",
        "disputed",
    ]


def test_a_scheme_file_makes_a_second_study_of_the_same_posts(imports, tmp_path):
    imports([{"text": "I feel alone."}])
    (tmp_path / "mood.yaml").write_text("name: mood\nmultiple: no\nlabels: [low, fine]")
    assert imports(
        [{"text": "I feel alone.", "label": "LOW"}], "--scheme", tmp_path / "mood.yaml"
    ) == counts(0, 1, 1)
    work_off()
    assert final_labels(Item.objects.get(study__scheme__name="mood")) == {0: "low"}
    with pytest.raises(Refusal, match="several studies"):
        imports([{"text": "More."}])


def test_long_ids_stay_exact(imports, tmp_path):
    imports([{"id": 123456789012345678901234567, "text": "Hello there."}])
    command(
        "export_dataset",
        "--project",
        "p",
        "--format",
        "jsonl",
        "--all",
        "--output",
        tmp_path / "out",
    )
    assert read_lines(tmp_path / "out")[0]["id"] == "123456789012345678901234567"


def test_the_page_previews_and_lets_columns_be_mapped(study, ada, sara):
    batch = ada.uploads(
        study,
        '\ufeff号,说的话,来源\n1,"第一行\n电话13800138000",论坛\n2,,论坛\n'.encode(),
        "posts.csv",
    )
    assert "Which column holds the posts?" in ada.reads("import", study, batch.pk)
    ada.posts("import", study, batch.pk, check="", role_text="说的话", role_id="号")
    work_off()
    page = ada.reads("import", study, batch.pk)
    assert "第一行" in page and "13800138000" not in page and "line 4: The row has no text." in page
    assert not Post.objects.exists()
    assert "The row has no text." in b"".join(ada.gets("rejected_rows", study, batch.pk)).decode()

    ada.posts("import", study, batch.pk, confirm="", skips_bad_rows="on")
    work_off()
    assert decrypt(Post.objects.get().original_extra) == '{"来源":"论坛"}'
    assert ada.posts("posts", study, column="来源", value="论坛").context["found"] == 1
    assert ada.posts("posts", study, column="来源", value="论坛").context["found"] == 1
    assert ada.posts("posts", study, column="来源", value="微博").context["found"] == 0
    assert "论坛" not in sara.reads("post", study, Item.objects.get().pk)


def test_an_import_can_be_undone_until_someone_works_on_it(study, ada, jia):
    kept = ada.imports(study, json_lines([{"text": "Kept.", "author": "x"}]))
    gone = ada.imports(
        study, json.dumps([{"text": "Gone.", "author": "y", "labels": ["a"]}]).encode(), "more.json"
    )
    jia.claims(study)
    ada.posts("import", study, gone.pk, undo="")
    assert "must stay" in ada.posts("import", study, kept.pk, undo="").text
    assert [post.text for post in Post.objects.all()] == ["Kept."]
    assert study.project.authors.count() == 1


def test_an_upload_past_the_limit_is_refused_before_it_is_read(study, ada):
    response = ada.client.post(url("imports", study), CONTENT_LENGTH=str(5 * 2**30))
    assert response.status_code == 413 and "at most 4 GB" in response.text


def test_a_preview_outlasts_the_cached_scheme(imports, monkeypatch):
    monkeypatch.setattr("annotator.models.studies.studies.TREE_SECONDS", 1e-9)
    assert imports([{"text": "好累"}, {"text": "好烦"}], "--dry-run") == counts(posts=2)


def test_a_duplicate_has_the_same_date_and_any_spacing(imports):
    row = {"author": "x", "date": "2024-05-01", "text": "I fell. I am  a fool."}
    assert imports([row, row | {"date": "2024-05-02"}]) == counts(posts=2)
    again = row | {"text": " I fell.\n\nI am a fool. ", "label": [[10, 22, "b"]], "Comments": []}
    assert imports([again]) == counts(labelled=1, duplicates=1)
    work_off()
    item = Item.objects.get(state="final")
    assert (item.sentences, final_labels(item)) == (["I fell.", "I am  a fool."], {1: "b"})


def test_a_post_stored_by_version_1_is_known_again(imports):
    rows = [{"id": "1", "author": "x", "date": "2024-05-01", "text": "So  low."}]
    imports(rows)
    Post.objects.update(
        fingerprint=keyed_digest(str(Project.objects.get().pk), "1", "x", "So  low.").hex()
    )
    assert imports([*rows, rows[0] | {"date": "2024-05-02"}]) == counts(posts=1, duplicates=1)


def test_every_bad_row_is_named_and_a_blank_one_stops_nothing(imports):
    with pytest.raises(Refusal, match=r"entry 1: .*half an emoji.\n.*entry 3: "):
        imports(json.dumps([{"text": one} for one in ("\ud83d", "Fine", "\ude00")]), name="a.json")
    assert imports("id,text\n1,Fine\n2,\n", name="a.csv") == counts(posts=1, rejected=1)


def test_labels_that_are_not_taken_are_named(imports):
    rows = [{"text": "So low", "label": label, "category": "x"} for label in ("c", "b")]
    assert imports(rows) == counts(1, 1, 1) | {"unread_labels": ["category"], "unread_answers": 1}
    assert imports(rows[1:])["unread_answers"] == 1
    with pytest.raises(Refusal, match=r"No labels were found.*sex, consent"):
        imports("sex,consent,text\n0,1,So low\n", "--scheme", "from-labels", name="a.csv")


def test_labels_on_spans_make_a_scheme_for_sentences(imports):
    imports(
        [{"text": "I fell. I am a fool.", "label": [[0, 7, "event"]]}], "--scheme", "from-labels"
    )
    work_off()
    item = Item.objects.get()
    assert (item.sentences, final_labels(item)) == (["I fell.", "I am a fool."], {0: "event"})


def test_a_corpus_brings_the_labels_that_lie_in_its_folder(imports):
    messages = json.dumps([{"id_message": 1, "message": "No duermo."}])
    corpus = zipped(
        subject1_json=messages,
        subject2_json=messages,
        gold_txt="Subject,label\nsubject1,1\nsubject2,0\n",
    )
    assert imports(corpus, "--scheme", "depression", name="a.zip") == counts(2, 2)
    assert imports(corpus, name="a.zip", project="q") == counts(2) | {"unread_labels": ["gold.txt"]}


def test_an_undo_leaves_what_another_import_holds(study, ada, imports):
    imports([{"text": "One."}, {"text": "Both."}], project="Study")
    imports([{"text": "Both."}, {"text": "Two."}], project="Study")
    first, second = Import.objects.order_by("created_at")
    assert "Undo this import" in ada.reads("import", study, first.pk)
    assert "also holds them: 1." in ada.posts("import", study, first.pk, undo="").text
    assert sorted(decrypt(post.original) for post in Post.objects.all()) == ["Both.", "Two."]
    ada.posts("import", study, second.pk, undo="")
    assert not Post.objects.exists()


def test_neither_preview_nor_rejected_rows_show_the_erased_or_any_handle(study, ada):
    table = "author,town,date,text\nkim88,Leeds,,My dog died on Monday.\nlee77,York,,Still awake.\n"
    ada.imports(study, table.replace("lee77,York,,Still awake.\n", "").encode(), "a.csv")
    command("erase", "--project", "Study", "--author", "kim88")
    batch = ada.uploads(
        study, f"{table}ann66,Hull,2024-01-02,Fine\nann66,Hull,never,Bad date\n".encode(), "a.csv"
    )
    page, rejected = (
        ada.reads("import", study, batch.pk),
        ada.gets("rejected_rows", study, batch.pk),
    )
    shown = page + b"".join(rejected).decode()
    assert "Still awake" in page and "a.csv,5,The date cannot be read" in shown
    assert not [word for word in ("My dog", "kim88", "lee77", "ann66", "Hull") if word in shown]


def test_a_choice_changed_on_the_page_is_previewed_before_it_is_stored(study, ada):
    batch = ada.imports(study, b"subject,text\np1,So low\n", "a.csv", role_author="subject")
    assert (batch.state, batch.findings["roles"]["author"]) == ("pending", ["subject"])
    ada.posts("import", study, batch.pk, confirm="", role_author="subject", encoding="utf-8")
    work_off()
    assert decrypt(Post.objects.get().author.handle) == "p1"


@pytest.mark.parametrize("form", ["jsonl", "csv", "label-studio", "doccano"])
def test_a_projects_own_export_adds_nothing_to_it(imports, tmp_path, form):
    row = {"id": "7", "date": "2024-05-01", "text": "I fell at work.", "labels": ["a.life", "c"]}
    imports([row, row | {"author": "x"}, {"text": "Mail kim@example.org now."}])
    command(
        "export_dataset", "--project", "p", "--format", form, "--all", "--output", tmp_path / "out"
    )
    exported = (tmp_path / "out").read_bytes()
    assert imports(exported, name="out") == counts(duplicates=3)
    if form == "doccano":
        assert json.loads(exported.splitlines()[0])["label"] == [[0, 15, "a.life#c"]]


def test_a_file_can_release_a_variable_and_be_a_random_sample(imports):
    rows = [{"text": "One.", "lang": "en", "label": "c"}, {"text": "Two.", "lang": "es"}]
    imports(rows, "--variable", "lang", "--random-sample")
    study = Study.objects.get()
    assert (study.project.variables.get().name, study.batches.get().items.count()) == ("lang", 1)
    with pytest.raises(Refusal, match="no column called “arm”"):
        imports(rows, "--variable", "arm")


def test_chains_and_their_summaries_come_back(imports):
    units = [{"start": 0, "end": 7, "labels": ["a"]}, {"start": 8, "end": 14, "labels": ["a"]}]
    summaries = [{"part": "a", "text": "A fall."}, {"part": "a", "text": "A loss.", "chain": 1}]
    imports(
        [{"text": "I fell. I lost", "units": units, "chains": [[0], [1]], "summaries": summaries}]
    )
    item = Item.objects.get()
    assert (item.final.chains, item.needs_summary) == ([[0], [1]], False)
    assert dict(item.summaries.values_list("chain", "text")) == {0: "A fall.", 1: "A loss."}
