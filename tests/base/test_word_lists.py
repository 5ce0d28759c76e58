import pytest
from hypothesis import HealthCheck, given, settings, strategies

from memtriage.base.word_lists import Scan, pattern, says, word_lists
from memtriage.judge.guesses.staleness import Decay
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


def test_a_no_break_space_counts_as_a_space():
    assert Scan("Closed for\u00a0now").first(STALENESS_WORDS, "moment") == "for\u00a0now"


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


def spans(scan, key):
    return [match.span() for match in scan.matches(STALENESS_WORDS, key)]


FRAGMENTS = [
    (key, fragment)
    for key in Decay
    for fragments in word_lists(STALENESS_WORDS)[key].values()
    for fragment in fragments
]
ALPHABET = strategies.characters(max_codepoint=126) | strategies.characters(
    min_codepoint=0x3000, max_codepoint=0xFF20, exclude_categories=["Cs", "Nd", "Lu"]
)


@pytest.mark.parametrize(("key", "fragment"), FRAGMENTS)
@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=strategies.data())
def test_every_match_of_a_fragment_has_a_cue(key, fragment, data):
    line = data.draw(strategies.from_regex(fragment, alphabet=ALPHABET))
    text = f"Plain.\n{line}\nPlain."
    assert spans(Scan(text, cues=(STALENESS_WORDS, "cue")), key) == spans(Scan(text), key)


def test_a_scan_with_cues_finds_the_matches_on_every_line():
    text = "It isn't merged yet.\nPlain.\n\n## Next steps\n배포는 진행 중이다.\nCoverage is 81.5%"
    found = Scan(text, cues=(STALENESS_WORDS, "cue"))
    words = [text[slice(*span)] for key in Decay for span in spans(found, key)]
    assert words == [
        "n't merged yet",
        "진행 중이다",
        "## Next steps",
        "Coverage is 81.5%",
    ]
