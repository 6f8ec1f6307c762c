import pytest

from annotator.domain.posts.languages import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("好累", "zh"),
        ("今天又emo了 deadline太多 https://example.org/a/long/path/of/words", "zh"),
        ("My mum keeps saying 加油 and it does not help", "en"),
        ("no one likes me", "en"),
        ("I met José at the café in Los Angeles", "en"),
        ("no puedo mas", "es"),
        ("¿Y ahora?", "es"),
        ("agotada", "es"),
        ("😭 123", "en"),
        ("", "en"),
    ],
)
def test_the_main_language_is_found(text, language):
    assert language_of(text) == language
