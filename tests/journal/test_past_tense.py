import pytest

from memtriage.journal.past_tense import past_tense


@pytest.mark.parametrize(
    ("summary", "said"),
    [
        ("Save a.md in index", "Saved a.md in index"),
        ("Edit a.md", "Edited a.md"),
        ("Drop a.md", "Dropped a.md"),
        ("Pair review of May", "Applied “Pair review of May”"),
    ],
)
def test_a_finished_change_is_told_in_the_past_tense(summary, said):
    assert past_tense(summary) == said
