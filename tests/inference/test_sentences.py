import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.sentences import sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "好累。。。|不想上学了！！😭😭|怎么办？",
        "今天又被老板骂了……|我真的好没用",
        "我……不知道",
        "今天又被骂了 |我真没用 |什么都做不好 唉",
        "考试又没过[泪][泪]|我就是个废物",
        "妈妈又骂我了😭|我再也不想回家",
        "她说：“你真没用。滚！”|我哭了一晚上。",
        "每天吃2.5毫克.|还是睡不着",
        "第一行\r\n|第二行\n\n|第三行",
        "i can't sleep. |nobody cares!! |why me?",
        "Dr. Li gave me 2.5 mg. |It did nothing.",
        "I wake at 3 a.m. every day. |I sleep at 11 p.m. |Then it starts.",
        "I just... can't",
        "i failed the exam again... |my parents will hate me",
        "I ❤️ my dog",
        "I lost my job today 👩‍👩‍👧‍👦 |nothing matters now",
        "It is over. 😭 |I give up :(",
        '"Stop. Now." he said. |I left.',
        "I was fine.|Then I was not.",
        "So am I. |She said no. |We left on Oct. 3 at noon.",
        "1. sleep more\n|2. eat",
        "See https://example.org/a?b=c.Dd now. |Please.",
        "Write to ████████. |████ never did.",
        "Hola. |¿Qué hago? |¡No puedo más!",
        "La Sra. Pérez me dijo, p. ej., que duerma. |no pude",
        "¿Por qué yo?, me pregunto.",
        "Pero, ¿qué hago ahora?",
        "...\nhello\n😭😭\n|bye",
    ],
)
def test_text_is_cut_at_the_bars(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_offsets_count_code_points():
    assert sentence_spans("😀好累。  真的。") == [(0, 4), (6, 9)]


def test_only_blank_text_has_no_sentence():
    assert sentence_spans(" \r\n\u3000") == []
    assert sentence_spans(" !! ") == [(1, 3)]


@pytest.mark.parametrize(
    ("clause", "ending", "longest"),
    [
        ("我每天晚上都睡不着，", "，", 45),
        ("no tengo ganas de nada, ", ",", 260),
        ("and i paid 1,000 for nothing ", "nothing", 260),
        ("tired ", "tired", 260),
    ],
)
def test_a_long_run_is_cut_at_its_pauses(clause, ending, longest):
    parts = sentences(clause * 100)
    assert all(part.endswith(ending) and longest / 8 < len(part) <= longest for part in parts)


FRAGMENTS = [
    *'好累 \n\t.。!?…,，;“”"()█😭a¿I2\u0301\u200d\ufe0f\u3000',
    *["\r\n", "👩‍👩‍👧", "👍🏽", "🇪🇸", "1️⃣", "████", "Dr", "我真的不知道", "so very tired ", "[泪]"],
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=120).map("".join) | st.text())
def test_sentences_cover_the_text_once_and_split_nothing_whole(text):
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(part and part == part.strip() for part in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    for whole in regex.finditer(r"█+|\X", text):
        if not any(map(str.isspace, whole[0])):
            assert not any(whole.start() < edge < whole.end() for edge in edges)
