from dataclasses import replace

import pytest

from driving import driving
from memtriage.app.review.cards import MAX_GUESSES, Pile
from second_round import SecondRound, too_broad
from support import memo


@pytest.mark.parametrize(
    ("memos", "title"),
    [(MAX_GUESSES + 2, "2 unsure readings"), (1, "only unsure cards from here on")],
)
async def test_the_review_does_not_call_a_reading_a_guess(store, memos, title):
    files = {
        f"m{n}.md": memo(f"Skip step {n}.\n\n**Why:** it is slow.", f"Step {n}")
        for n in range(memos)
    }
    index = "".join(f"- [{name}]({name})\n" for name in files)
    reading = too_broad("Skip step")
    unsure = replace(reading, over_general=replace(reading.over_general, sure=False))
    SecondRound(store.memos(files | {"MEMORY.md": index}), dict.fromkeys(files, unsure))
    async with driving(store, first_action="review") as app:
        assert title in app.screen


@pytest.mark.parametrize(
    ("all_", "readings", "words"),
    [(0, 0, ""), (1, 0, "1 guess"), (3, 1, "1 unsure reading and 2 guesses")],
)
def test_each_kind_is_counted(all_, readings, words):
    assert Pile([], all_, readings).left_out_in_words == words
