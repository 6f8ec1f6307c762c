import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.pipelines.privacy.masking import masked_text


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        (
            "My mother told Sarah Okafor about my Depression. Im at 12 Maple Street.",
            "Sarah Okafor Maple",
            "mother Depression Im",
        ),
        (
            "Ill take Lexapro for 3 weeks, my friend jessica said so.",
            "jessica",
            "Ill Lexapro weeks friend",
        ),
        (
            "Mi madre y Lucía Ferrer no ven mi soledad. Vivo en la calle Mayor, 14. DNI 12345678Z",
            "Lucía Ferrer Mayor 1234",
            "madre soledad",
        ),
        (
            "我妈妈和王建国说我失眠三个月了，我住在幸福路12号，很没有安全感",
            "王建国 幸福路",
            "妈妈 失眠三个月 安全感",
        ),
        (
            "My Stepdad and Vaughn say that I am Bipolar. I take Vyvanse and Risperidone, was raised christian, and in April I got Graves Disease.",
            "Vaughn",
            "Stepdad Bipolar Vyvanse Risperidone christian April Graves",
        ),
        ("My friend Christian left. A boy named Jesus came.", "Christian Jesus", "friend boy"),
        (
            "我的同學張雅婷說我老想著吃米氮平，那阵子我姐也看医生",
            "張雅婷",
            "同學 老想著 米氮平 那阵子 我姐 看医生",
        ),
    ],
)
def test_names_and_addresses_go_and_what_labels_need_stays(text, gone, kept):
    result = masked_text(text)
    assert not any(word in result for word in gone.split()) and all(
        word in result for word in kept.split()
    ), result


@given(st.text(st.sampled_from("aİß Ñ.王小明\n😀Dr’"), min_size=1, max_size=400))
def test_masking_never_moves_an_offset(text):
    assert all(
        after in (before, "█") for before, after in zip(text, masked_text(text), strict=True)
    )
