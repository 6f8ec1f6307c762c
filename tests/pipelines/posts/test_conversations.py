import pytest

from annotator.domain.errors import Refusal
from annotator.models import Event, Item, Post
from annotator.models.privacy.encryption import decrypt
from annotator.queries.posts.conversations import earlier_turns
from tests.cast import command, read_lines, work_off

SESSION = "Therapist: At night?\nClient: Yes.\nTherapist: And at work?\nClient: Yes.\n"


def said(posts):
    return [decrypt(post.original) for post in posts]


def in_order():
    return said(Post.objects.order_by("turn"))


def test_the_same_words_twice_are_two_turns_and_a_longer_copy_continues(imports):
    assert imports(SESSION * 2, name="a.txt")["posts"] == 8
    longer = imports(f"{SESSION * 2}Client: Always.\n", name="renamed.txt")
    assert (longer["posts"], longer["duplicates"]) == (1, 8)
    assert in_order() == ["At night?", "Yes.", "And at work?", "Yes."] * 2 + ["Always."]
    assert imports(SESSION.replace("work", "home"), name="a.txt")["posts"] == 4
    assert Post.objects.values("conversation").distinct().count() == 2


def test_turns_follow_their_numbers_and_a_missing_one_finds_its_place(imports):
    rows = [
        {"conversation": "c", "turn": n, "speaker": "client", "text": f"T{n}"} for n in range(4)
    ]
    imports([rows[3], rows[0], rows[2]])
    imports(rows)
    assert in_order() == ["T0", "T1", "T2", "T3"]


def test_a_conversation_lies_on_one_side_of_the_split(imports):
    rows = [
        {"conversation": talk, "speaker": speaker, "text": "Mm-hmm."}
        for speaker in ("Dr Ng", "client", "Dr Ng")
        for talk in range(30)
    ]
    imports(rows, "--speaker", "client")
    imports([{"conversation": talk, "speaker": "client", "text": "Bye."} for talk in range(30)])
    imports([{"conversation": 0, "speaker": "client", "text": "Oh."}], "--split", "test")
    sides = set(Post.objects.values_list("conversation", "split"))
    assert len(sides) == 30 and len({split for _, split in sides}) == 3
    assert Post.objects.filter(turn=5).get().split == "test"
    assert not Post.objects.filter(speaker__icontains="dr ng").exists()


def test_only_the_chosen_speakers_turns_are_labelled(imports, tmp_path):
    table = "talk,speaker,text,code\n1,therapist,Why?,question\n1,client,To feel better.,change\n1,client,Not yet.,sustain\n1,client,Hm.,n/a\n"
    flags = (
        "--scheme",
        "from-labels",
        "--map",
        "conversation=talk",
        "--map",
        "labels=code",
        "--speaker",
    )
    counts = imports(table, *flags, "Client", name="a.csv")
    assert (counts["posts"], counts["labelled"], counts["unread_answers"]) == (4, 2, 1)
    with pytest.raises(Refusal, match="roles: therapist, client"):
        imports(table, *flags, "patient", name="a.csv")
    work_off()
    items = Item.objects.order_by("pk")
    assert [item.state for item in items] == ["context", "final", "final", "open"]
    assert items[0].study.tree.keys == ("change", "sustain")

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
    imports(read_lines(tmp_path / "out"), "--scheme", "from-labels", project="q")
    assert said(earlier_turns(Post.objects.latest("pk"))) == ["Why?", "To feel better.", "Not yet."]


def test_a_comments_earlier_turns_are_those_that_it_answers(imports):
    def comment(name, parent):
        return {
            "id": name,
            "author": name,
            "created_utc": 1709644020,
            "body": name,
            "link_id": "t3_s",
            "parent_id": parent,
        }

    imports([comment("one", "t3_s"), comment("two", "t3_s"), comment("three", "t1_one")])
    imports(
        [{"id": "s", "author": "op", "created_utc": 1709644000, "title": "Help", "selftext": ""}]
    )
    assert said(earlier_turns(Post.objects.get(external_id="t1_three"))) == ["Help", "one"]
    assert Post.objects.values("split").distinct().count() == 1

    imports(
        "id,user_id,微博正文,retweet_id\n3,c,丙,2\n2,b,乙,1\n1,a,甲,\n", name="a.csv", project="q"
    )
    assert said(earlier_turns(Post.objects.get(external_id="3"))) == ["甲", "乙"]


def test_earlier_turns_are_masked_gated_and_audited(study, ada, sara):
    content = (
        b"Mei Ng: Mail kim@example.org first.\nBo Li: Dark thoughts.\nMei Ng: Often?\nBo Li: Yes.\n"
    )
    batch = ada.uploads(study, content, "a.txt")
    page = ada.reads("import", study, batch.pk)
    assert "Whose turns are labelled" in page and "Mei Ng" not in page
    ada.posts("import", study, batch.pk, confirm="")
    work_off()
    first, second, _, last = Item.objects.order_by("pk")
    Post.objects.update(risk=0, is_flagged=False)
    Post.objects.filter(pk=second.post_id).update(is_flagged=True)

    page = sara.reads("post", study, last.pk)
    assert "Often?" in page and "may be distressing" in page and "kim@" not in page
    assert first.post_id in Event.objects.filter(verb="posts.viewed").latest("pk").details["posts"]
    sara.user.memberships.update(takes_flagged=False)
    assert "Dark thoughts" not in sara.reads("post", study, last.pk)

    for chosen, states in ((last, ["context", "open"]), (first, ["open", "context"])):
        ada.posts("speakers", study, speakers=[chosen.post.speaker])
        work_off()
        assert [item.state for item in Item.objects.order_by("pk")] == states * 2
        assert study.assignments.filter(status="waiting").count() == 2
