import random

from memtriage.secrets.cues import cues_in
from memtriage.secrets.shapes import CUES


def test_each_cue_is_found_alone_and_inside_a_word():
    for cue in CUES:
        assert cue in cues_in(cue)
        assert cue in cues_in(f"{'n' * 40}{cue}{'n' * 40}")


def test_cues_that_overlap_are_all_found():
    pick, cues = random.Random(7), sorted(CUES)
    for _ in range(2000):
        pieces = (cue[pick.randrange(3) :] for cue in pick.choices(cues, k=4))
        text = pick.choice(("", " ", " " * 30)).join(pieces)
        assert cues_in(text) == {cue for cue in CUES if cue in text}, text
