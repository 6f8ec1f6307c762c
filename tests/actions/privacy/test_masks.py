"""Masks by hand, lifted masks and the never-mask list."""

from annotator.models import Event, Post
from annotator.queries.privacy.masks import mask_kinds
from tests.cast import work_off


def texts():
    return list(Post.objects.order_by("pk").values_list("text", flat=True))


def test_a_mask_by_hand_follows_its_author_until_a_senior_lifts_it(study, ada, sara):
    first, *_ = ada.adds_posts(
        study,
        {"text": "My bunny left.", "author": "kit"},
        {"text": "Bunny is back.", "author": "kit"},
        {"text": "I keep a bunny.", "author": "other"},
    )
    sara.posts("protect", study, first.pk, words="bunny")
    ada.adds_post(study, "Later, bunny called.", author="kit")
    assert texts() == [
        "My █████ left.",
        "█████ is back.",
        "I keep a bunny.",
        "Later, █████ called.",
    ]

    sara.posts("original", study, first.post_id, reason="mask", lift=3)
    ada.adds_post(study, "A bunny again.", author="kit")
    assert "█" not in "".join(texts())


def test_each_mask_says_what_it_hides(study, ada, sara):
    item = ada.adds_post(study, "I told Sarah and my pookie to mail kit@example.com about ██.")
    sara.posts("protect", study, item.pk, words="pookie")
    assert [mask.kind for mask in mask_kinds(Post.objects.get())] == ["name", "other", "email", ""]
    assert 'data-kind="e-mail"' in sara.reads("posts", study)


def test_the_never_mask_list_holds_for_earlier_and_later_posts(study, ada, jia, sara):
    first, *_ = ada.adds_posts(
        study, "I play Samantha all night.", "I met Samantha Okafor.", "I miss Samantha."
    )
    assert jia.gets("never_mask", study).status_code == 404
    sara.posts("original", study, first.post_id, reason="mask", spare=7)
    ada.adds_post(study, "I stopped Samantha today.")
    assert ["Samantha" in text for text in texts()] == [True, False, True, True]
    assert "samantha" in sara.reads("never_mask", study)
    assert "amantha" not in str(list(Event.objects.values())) + str(list(study.jobs.values()))

    sara.posts("never_mask", study, words="samantha", remove="")
    work_off()
    assert "Samantha" not in "".join(texts()) and not study.project.never_masked.exists()


def test_revealing_takes_a_senior_and_a_reason_and_can_lift_a_mask(study, ada, sara):
    post = ada.adds_post(study, "I miss Sarah so much.", author="real_handle").post
    assert "Sarah" not in sara.posts("original", study, post.pk, lift=7).text
    page = sara.posts("original", study, post.pk, reason="mask", lift=7).text
    assert "real_handle" in page and Post.objects.get().text == "I miss Sarah so much."
    assert Event.objects.get(verb="post.revealed", actor=sara.user).details == {"reason": "mask"}
