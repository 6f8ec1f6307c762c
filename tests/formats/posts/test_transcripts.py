from datetime import UTC, datetime

import pytest

from tests.formats.posts.files import word

SAID = [("Therapist", "How did you sleep?"), ("Client", "Badly.\nReason: the noise.")]
TYPED = "Session notes\n\nTherapist: How did you sleep?\n\nClient: Badly.\nReason: the noise.\n"


def turns(records):
    assert len({record.conversation for record in records}) == 1
    return [(record.speaker, record.text) for record in records]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TYPED),
        (
            "a.txt",
            TYPED.replace("Therapist:", "[00:01:02] Therapist:").replace(
                "Client:", "Client (1:09):"
            ),
        ),
        (
            "a.txt",
            TYPED.replace("Therapist: ", "Therapist  0:02\n").replace("Client: ", "Client："),
        ),
        ("a.docx", word(*TYPED.splitlines())),
        ("a.docx", word("Session notes", table=SAID)),
        ("a.docx", word("Session notes", table=[("Speaker", "Text"), *SAID])),
    ],
    ids=range(6),
)
def test_a_transcript_is_its_speakers_turns(read, name, content):
    assert turns(read(name, content)) == SAID
    assert read.found.headings == 1


def test_posts_with_colons_are_no_transcript_unless_one_says_so(read):
    posts = "Update: still awake\nMy plan: sleep\nMother: that word hurts\nNothing helps\n"
    assert [record.text for record in read("a.txt", posts)] == posts.splitlines()
    assert len(read("a.txt", TYPED, layout="lines")) == 4
    assert turns(read("a.txt", "Ana: Hola\nLuis: Qué tal\n", layout="transcript"))[1][0] == "Luis"


@pytest.mark.parametrize("cue", ["{}: {}", "<v {}>{}</v>"], ids=["Zoom", "Teams"])
def test_one_speakers_cues_in_a_row_are_a_turn(read, cue):
    said = [("Ng, Mei", "And at"), ("Ng, Mei", "work?"), ("Bo Li", "Me &amp; him: no")]
    cues = (
        f"{n}\r\n00:00:0{n}.000 --> 00:00:09.000\r\n{cue.format(*one)}"
        for n, one in enumerate(said)
    )
    content = "\r\n\r\n".join(["WEBVTT", "NOTE made up", *cues])
    assert turns(read("a.vtt", content)) == [("Ng, Mei", "And at work?"), ("Bo Li", "Me & him: no")]


@pytest.mark.parametrize(
    ("start", "media"),
    [
        ("25/03/2024, 21:07 - ", "<Media omitted>"),
        ("3/25/24, 9:07\u202fPM - ", "This message was deleted"),
        ("25/3/24, 9:07 p.\xa0m. - ", "<Multimedia omitido>"),
        ("[25.03.24, 21:07:00] ", "\u200eimage omitted"),
        ("[2024/3/25 下午9:07:00] ", "\u200e图像已忽略"),
    ],
)
def test_whatsapp_from_any_phone(read, start, media):
    messages = ["Mei joined", "Mei: Long day.\n\nNote: very", f"Bo: {media}", "Bo: Oh"]
    records = read("_chat.txt", "".join(f"{start}{message}\r\n" for message in messages))
    assert turns(records) == [("Mei", "Long day.\n\nNote: very"), ("Bo", "Oh")]
    assert (records[1].author, read.found.left_out) == ("Bo", 2)
    assert records[0].written_at == datetime(2024, 3, 25, 21, 7, tzinfo=UTC)
