import pytest

from memtriage.base.word_lists import Scan, pattern, says, word_lists
from memtriage.judge.guesses.words import (
    BANK_WORDS,
    BREADTH_WORDS,
    PLACEMENT_WORDS,
    STALENESS_WORDS,
)


def test_a_pattern_joins_all_languages():
    text = "currently 당분간 今のところ 目前"
    assert pattern(STALENESS_WORDS, "moment").findall(text) == text.split()


def test_a_scan_finds_what_the_pattern_finds():
    text = "For now, yes.\nnothing\nCurrently and currently\n당분간 目前"
    scanned = sorted(match.span() for match in Scan(text).matches(STALENESS_WORDS, "moment"))
    assert scanned == [m.span() for m in pattern(STALENESS_WORDS, "moment").finditer(text.lower())]
    assert len(scanned) == 5


def test_words_come_back_as_written():
    assert Scan("İİ İzmir is CURRENTLY closed").first(STALENESS_WORDS, "moment") == "CURRENTLY"
    assert Scan("İzmir is closed").first(STALENESS_WORDS, "moment") == ""


@pytest.mark.parametrize("file", [STALENESS_WORDS, PLACEMENT_WORDS, BANK_WORDS])
def test_every_list_has_four_languages_and_matches_no_empty_text(file):
    for key, languages in word_lists(file).items():
        assert set(languages) == {"en", "ko", "ja", "zh"}, key
        assert not pattern(file, key).search(""), key


@pytest.mark.parametrize(
    ("text", "expected"),
    [("always ask", True), ("ask — always", True), ("항상 묻는다", True), ("ask — 가끔", False)],
)
def test_a_list_occurs_where_its_pattern_matches(text, expected):
    assert says(text, BREADTH_WORDS, "absolute") is expected
    assert bool(pattern(BREADTH_WORDS, "absolute").search(text)) is expected
