"""Which of the user's corrections say what a memo, or another correction, has said before."""

from collections.abc import Sequence

from memtriage.claude.past_corrections import PastCorrection
from memtriage.judge.guesses import neighbours
from memtriage.judge.verdict import Verdict
from memtriage.markdown.terms import terms
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.secrets.values import REDACTED

Said = tuple[PastCorrection, ...]
_FEWEST_SHARED = 2  # terms
_SHARE = 0.6  # of a correction's terms
# These words make a message a correction, and say nothing about its subject.
_EMPTY = frozenset(
    terms(
        f"{REDACTED} no nope not don't dont never always stop wait please again already told said "
        "asked wrong use using instead just try sorry actually hold keep going thanks want meant "
        "아니 아니야 아니요 제발 다시 말했잖아 했잖아 앞으로는 틀렸어 잠깐 하지 마세요 말고 그거"
    )
)


def guess_recurring(memory: Memory, said: Sequence[PastCorrection]) -> list[Verdict[Said]]:
    """Group the corrections. A verdict names the entry that covers its group, if one does."""
    groups: list[tuple[frozenset[str], list[PastCorrection]]] = []
    for each in said:
        words = frozenset(terms(each.text)) - _EMPTY
        alike = (group for first, group in groups if _holds(first, words) and _holds(words, first))
        if group := next(alike, None):
            group.append(each)
        elif len(words) >= _FEWEST_SHARED:
            groups.append((words, [each]))
    covered: dict[str, list[PastCorrection]] = {}
    new = []
    for words, group in groups:
        if entry := _covering(memory, group[0].text, words):
            covered.setdefault(entry.id, []).extend(group)
        elif len({each.conversation for each in group}) > 1:
            reason = "You said this in several conversations. Should it be a lesson?"
            new.append(Verdict("said-again", (), reason, tuple(group)))
    reason = "You said this after the memo was saved. Did its mistake happen again?"
    repeats = [
        Verdict("said-again", (name,), reason, tuple(sorted(group, key=lambda each: each.time)))
        for name, group in covered.items()
    ]
    return [*repeats, *new]


def _covering(memory: Memory, text: str, words: frozenset[str]) -> Entry | None:
    """Only an entry's opening counts, as a long text holds any few words by chance."""
    near = (entry for entry, _ in neighbours.similar_to_text(memory, text))
    return next((e for e in near if _holds(frozenset(neighbours.profile(e).lead), words)), None)


def _holds(text: frozenset[str], words: frozenset[str]) -> bool:
    return len(text & words) >= max(_FEWEST_SHARED, _SHARE * len(words))
