from unicodedata import normalize

import pytest

from memtriage.claude.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", 0),
        (" \n", 0),
        ("a", 1),
        ("abcd" * 10, 10),
        ("배포금지", 4),
        ("本番環境", 4),
        ("тест", 2),
    ],
)
def test_other_scripts_count_more_than_ascii(text, tokens):
    assert estimate_tokens(text) == tokens


def test_the_way_of_saving_a_file_does_not_change_the_estimate():
    text = "# 규칙\n" + "- 금요일에는 배포하지 않는다\n" * 20
    saved = "\ufeff" + normalize("NFD", text).replace("\n", "\r\n")
    assert estimate_tokens(saved) == estimate_tokens(text)
