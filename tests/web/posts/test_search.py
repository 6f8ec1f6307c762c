def test_search_takes_words_in_any_order_case_and_accents(study, ada, sara):
    ada.adds_posts(
        study,
        {"text": "I was sick and my boss didn’t care (again).", "author": "kim88"},
        "Perdí el año, 好累。",
    )

    def found(text):
        return sara.posts("posts", study, text=text).context["found"]

    for text in ("boss SICK", "perdi ano", "cáre", "didn't", "(again", "好累 el", '"my boss"'):
        assert found(text) == 1, text
    for text in ("boss año", '"boss sick"', "s.ck", "\\ ["):
        assert found(text) == 0, text

    page = sara.posts("posts", study, author="kim88").text
    assert "Only an admin can search by an author’s name" in page and "No post matches" not in page
    assert ada.posts("posts", study, author="kim88").context["found"] == 1
