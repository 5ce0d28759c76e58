"""Whether a text tells the agent nothing: a bare complaint, or what git already shows."""

from typing import NamedTuple

from memtriage.base.word_lists import lower, pattern, says, words_in
from memtriage.judge.guesses.breadth import subject_words
from memtriage.judge.guesses.words import LOW_VALUE_WORDS
from memtriage.memory.lesson import Wording, has_anchor, instructs, sentences

_SHORT = 600  # characters; a longer text nearly always holds something of use


class Worthless(NamedTuple):
    reason: str
    sentence: str
    words: tuple[str, ...]  # exactly as written
    sure: bool


def worthless(wording: Wording) -> Worthless | None:
    if len(wording.text) > _SHORT or "check" in wording.parts:
        return None
    said = list(sentences(wording.text))
    found = _complaint(wording.text, said) or _changelog(wording, said) or _listing(said)
    return None if not found or any(map(instructs, said)) else found


def _complaint(text: str, said: list[str]) -> Worthless | None:
    sentence = next((s for s in said if says(s, LOW_VALUE_WORDS, "complaint")), "")
    if not sentence or has_anchor(text) or says(text, LOW_VALUE_WORDS, "informs"):
        return None
    words = words_in(text, LOW_VALUE_WORDS, "complaint")
    subjects = subject_words(pattern(LOW_VALUE_WORDS, "complaint").sub(" ", lower(" ".join(said))))
    if subjects > 4 + 2 * len(words):
        return None
    reason = (
        "Is this only a complaint, with no cause and nothing to do differently? "
        "That takes room in the memory and cannot prevent anything."
    )
    return Worthless(reason, sentence, tuple(words), sure=subjects <= 3)


def _listing(said: list[str]) -> Worthless | None:
    if not said or not all(says(sentence, LOW_VALUE_WORDS, "listing") for sentence in said):
        return None
    reason = "Does one look at the repository show this? There it is never out of date."
    return Worthless(
        reason, said[0], tuple(words_in(said[0], LOW_VALUE_WORDS, "listing")), sure=False
    )


def _changelog(wording: Wording, said: list[str]) -> Worthless | None:
    changes = [s for s in said if says(s, LOW_VALUE_WORDS, "change")]
    if 3 * len(changes) < 2 * len(said) or not changes or "why" in wording.parts:
        return None
    if says(wording.text, LOW_VALUE_WORDS, "informs") or says(
        " ".join(said), LOW_VALUE_WORDS, "insight"
    ):
        return None
    reason = (
        "Does this only list changes, with no reason and no lesson for next time? "
        "The git history shows those and keeps them up to date."
    )
    words = dict.fromkeys(word for s in changes for word in words_in(s, LOW_VALUE_WORDS, "change"))
    return Worthless(reason, changes[0], tuple(words), sure=False)
