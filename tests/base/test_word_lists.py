import re

import pytest

from memtriage.base.word_lists import ANCHORS, Scan, pattern, says, word_lists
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


def test_no_alternative_escapes_the_anchor_of_its_fragment():
    lists = (each for key in word_lists(STALENESS_WORDS).values() for each in key.values())
    anchored = [fragment for each in lists for fragment in each if fragment.startswith(ANCHORS)]
    assert anchored
    for fragment in anchored:
        assert re._parser.parse(f"x{fragment}")[0] == re._parser.parse("x")[0]


def test_keeping_the_lines_that_match_loses_no_match():
    text = "Plain.\nIt isn't merged yet.\n\n## Next steps\n배포는 진행 중이다.\nCoverage is 81.5%."
    keys = ("progress", "next-steps", "score")
    whole, narrowed = Scan(text), Scan(text)
    narrowed.keep_lines_with(STALENESS_WORDS, keys)
    for key in keys:
        spans = [match.span() for match in whole.matches(STALENESS_WORDS, key)]
        assert spans
        assert [match.span() for match in narrowed.matches(STALENESS_WORDS, key)] == spans
