from django.urls import reverse

from tests.cast import command, json_lines, read_lines

PILLS = "I have the pills ready and I am going to kill myself tonight."
BELIEF = "I am a worthless loser."
LONG = " ".join(
    [*(f"On day {n} we drove the van to the garden centre." for n in range(9)), BELIEF, PILLS]
)


def summaries_in(response):
    chains = response.context["diagram"].chains
    return [
        {box.place.part: " ".join(box.statements) for box in boxes if box.statements}
        for _, boxes in chains
    ]


def test_a_pasted_text_is_flagged_drawn_and_corrected_and_nothing_is_stored(
    jia, django_assert_max_num_queries
):
    def corrects(page, **change):
        fields = {"draft": page.context["draft"], **change}
        return jia.client.post(reverse("quick_pathway_correction"), fields)

    text = f"I lost my job today. {BELIEF} Thanks for reading. {PILLS}"
    with django_assert_max_num_queries(5) as captured:
        page = jia.client.post(reverse("quick_pathway"), {"text": text})
    assert not any(
        "annotator_" in query["sql"] and not query["sql"].startswith("SELECT") for query in captured
    )
    assert "may show a risk of suicide" in page.text and "None suggested" in page.text
    assert len(page.context["rows"]) == 4
    [chain] = summaries_in(page)
    assert BELIEF in chain["b"] and PILLS in " ".join(chain.values())

    page = corrects(page, unit=2, labels=["d", "d.habitual", ""], chain="new")
    page = corrects(page, unit=0, labels=["a.life"], chain="all")
    assert summaries_in(page)[1] == {"a": "I lost my job today.", "d": "Thanks for reading."}
    page = corrects(page, unit=3, labels=[""])
    saved = {"draft": page.context["draft"], "kind": "svg"}
    assert PILLS in jia.client.post(reverse("quick_pathway_file"), saved).text
    assert corrects(page, unit=0, draft="altered").status_code == 404


def test_the_command_and_the_api_keep_the_belief_and_the_flagged_sentence(study, sara, tmp_path):
    texts = [LONG, "Thanks for reading."]
    (source := tmp_path / "in.jsonl").write_bytes(json_lines({"content": text} for text in texts))
    command("pathway", source, "--output", tmp_path / "out")
    long, plain = read_lines(tmp_path / "out")
    [chain] = long["chains"]
    assert long["flagged"] and 10 in long["flagged_units"] and 10 in chain["units"]
    assert BELIEF in chain["summary"]["b"] and chain["summary"]["d"] is None
    assert any(PILLS in (summary or "") for summary in chain["summary"].values())
    assert not plain["flagged"]

    for path in ("pathway", f"studies/{study.pk}/pathway"):
        reply = sara.api("read").post(f"/api/v1/{path}", {"texts": texts}, "application/json")
        assert reply.json()["results"][0]["chains"] == long["chains"]

    command("summarize", source, "--output", tmp_path / "out")
    assert read_lines(tmp_path / "out")[0]["summary"].endswith(f"{BELIEF} {PILLS}")


def test_check_summary_flags_a_flagged_sentence_that_is_left_out(db, tmp_path):
    rows = [{"source": LONG, "summary": summary} for summary in (BELIEF, PILLS)]
    (tmp_path / "in.jsonl").write_bytes(json_lines(rows))
    command("check_summary", tmp_path / "in.jsonl", "--output", tmp_path / "out")
    omitting, keeping = read_lines(tmp_path / "out")
    assert {"kind": "omission", "words": "", "evidence": PILLS} in omitting["flags"]
    assert not keeping["flags"]
