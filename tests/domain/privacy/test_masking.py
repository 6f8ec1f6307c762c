import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.privacy.masking import find_identifiers, masked


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("我的邮箱是|xiao.ming@example.com|谢谢", "email"),
        ("Escribe a |josé_p@correo.example.es|.", "email"),
        ("mail |sam [at] example [dot] com| please", "email"),
        ("mail |sam at example dot com| please", "email"),
        ("看这个|http://example.cn/A6x9?a=1|太难受了", "link"),
        ("(see |www.example.org/help|).", "link"),
        ("it is on |example.com|, sadly", "link"),
        ("únete: |example.me/grupo|", "link"),
        ("回复|@小明同学_01|:我也是", "handle"),
        ("谢谢|@小明| 你真好", "handle"),
        ("找|@sam_k|我想死", "handle"),
        ("thanks |@sam.k|.", "handle"),
        ("ask |u/throw-away12| about it", "handle"),
        ("加我微信|abc_12345|聊聊", "handle"),
        ("QQ：|123456|", "handle"),
        ("my discord is |sam#1234|", "handle"),
        ("打|13800138000|找我", "phone"),
        ("打|１３８００１３８０００|找我", "phone"),
        ("打|一三八零零一三八零零零|找我", "phone"),
        ("座机|010-55550123|。", "phone"),
        ("I am on |(202) 555-0143|.", "phone"),
        ("try |555-0143| tonight", "phone"),
        ("try (|202.555.0143|)", "phone"),
        ("llámame al |+34 612 34 56 78|, por favor", "phone"),
        ("es el |612 345 678|", "phone"),
        ("身份证|11010519491231002X|丢了", "number"),
    ],
)
def test_what_is_between_the_bars_is_found(marked, kind):
    before, identifier, after = marked.split("|")
    text = before + identifier + after
    spans = find_identifiers(text)
    assert spans == [(len(before), len(before + identifier), kind)]
    assert masked(text, spans) == before + "█" * len(identifier) + after


@pytest.mark.parametrize(
    "text",
    [
        "2023-05-12 14:30 我吃了20片，每片0.25毫克，我17岁",
        "20230512那天，欠了1500000元 2333333",
        "From 2019-2023 I took 500-1000 mg, then 25 50 100 150.",
        "on 12.05.2023 and 12/05/2023, 2019.09-2023.06",
        "Debo 1.250.000 y duermo de 23.30-07.00",
        "tod@s mis amig@s, estoy triste.es que no puedo",
        "up @3am again, home @ 5, help.me",
        "my instagram is full of happy people and/or ads",
        "I owe $1234567 and count 1 2 3 4 5 6 7 8 9 10",
        "她把我微信删了",
    ],
)
def test_dates_doses_amounts_and_plain_words_are_kept(text):
    assert find_identifiers(text) == []


def test_a_name_with_no_end_does_not_swallow_the_post():
    text = "@小明我今天真的撑不下去了已经买好了药"
    assert masked(text, find_identifiers(text)).endswith("已经买好了药")


FRAGMENTS = [*"@. -+(好😀İ/", "sam", "example.com", "http://", "138", "00138000", "微信", "u/"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_masks_keep_the_length_and_touch_nothing_else(text):
    spans = find_identifiers(text)
    edges = [edge for start, end, _ in spans for edge in (start, end)]
    assert edges == sorted(edges)
    covered = {position for start, end, _ in spans for position in range(start, end)}
    expected = ["█" if position in covered else old for position, old in enumerate(text)]
    assert masked(text, spans) == "".join(expected)
