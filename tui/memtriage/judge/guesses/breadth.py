"""Whether a rule is wider than its evidence, or too vague to follow.

"Always" and "never" alone prove nothing: half of all good rules have them. What counts is that
nothing limits the rule: no trigger, place, threshold, exception or named thing.
"""

import re
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.word_lists import lower, pattern, says, words_in
from memtriage.judge.guesses.words import BREADTH_WORDS
from memtriage.memory.lesson import LESSON_WORDS, OPENING, Wording, has_anchor, instructs, sentences

_READ = 2500  # characters searched for an exception, or for words that widen the rule
_BRIEF = 400  # characters; a longer memo says more about its rule than a word list can tell
_WORD = r"[ァ-ー]+|[一-鿿]{1,2}|[^\W_ぁ-鿿]+"  # compiled on first use

_VAGUE = (
    "Is “{}” too vague to follow? "
    "A rule changes nothing if the agent cannot tell whether it has followed it."
)
_WIDENED = "Does “{}” stretch this rule too far? The agent will follow it even where it does harm."
_ONE_INCIDENT = (
    "Did one incident (“{}”) become a rule for every case? "
    "The agent will follow it even where the cause of that incident is absent."
)
_UNLIMITED = (
    "Does “{}” need a trigger or an exception? "
    "The agent will apply this rule to cases that nobody had in mind."
)


class Breadth(NamedTuple):
    reason: str
    sentence: str
    words: tuple[str, ...]  # exactly as written
    sure: bool


def too_broad(text: str, description: str = "") -> Breadth | None:
    return breadth_of(Wording(text), description)


def breadth_of(wording: Wording, description: str = "") -> Breadth | None:
    if wording.part("scope"):
        return None
    description = normalize("NFC", description[:OPENING])
    rules = [wording.sentence] if wording.is_rule else []
    rules += [s for s in sentences(description) if instructs(s) or _has(s, "absolute")][:1]
    if not rules:
        return None
    if vague := _vague(rules[0], wording) or _only_praise(description):
        return vague
    text = wording.text[:_READ]
    for rule in rules:
        if found := _sweeping(rule, text):
            is_excused = _has("\n".join(rules), "grave") or _has(text, "exception")
            return None if is_excused else found
    return _blanket_ban(wording)


def subject_words(text: str) -> int:
    """How many words say what the text is about."""
    return len(set(re.findall(_WORD, pattern(BREADTH_WORDS, "filler").sub(" ", lower(text)))))


def _vague(rule: str, wording: Wording) -> Breadth | None:
    advice = wording.part("lead", "rule", "check")[:OPENING]
    if has_anchor(advice) or not (words := _words(rule, "vague")):
        return None
    subjects = _subjects(advice, "vague")
    if subjects > 2 * len(_words(advice, "vague")):
        return None
    return Breadth(_VAGUE.format(words[0]), rule, words, sure=subjects < 2)


def _only_praise(description: str) -> Breadth | None:
    """A long memo that sums itself up in words like "clean" and "properly"."""
    if has_anchor(description) or len(words := _words(description, "vague")) < 2:
        return None
    sentence = next((s for s in sentences(description) if words[0] in s), description)
    return Breadth(_VAGUE.format(words[0]), sentence, words, sure=False)


def _sweeping(rule: str, text: str) -> Breadth | None:
    """Try the signs from the strongest down. A weak one counts only in an unlimited rule."""
    absolute = _words(rule, "absolute")
    duty = absolute or _words(rule, "duty")
    force = duty or tuple(words_in(rule, LESSON_WORDS, "ban"))
    is_named, has_condition = has_anchor(rule), _has(rule, "condition")
    narrowings = is_named + _has(rule, "place")
    is_bare = not narrowings and not has_condition

    # Far from a rule that names its subject, such words are about something else.
    nearby = rule if is_named or not (force or is_bare) else f"{rule}\n{text}"
    if not (is_named and has_condition) and (widening := _words(nearby, "widening")):
        return Breadth(_WIDENED.format(widening[0]), rule, force + widening, sure=is_bare)
    if has_condition:
        return None
    everything = _words(rule, "everything")
    is_open = is_bare or (absolute and narrowings < 2)
    if force and is_open and (once := _words(text[:OPENING], "one_incident")):
        sure = is_bare and bool(absolute)
        return Breadth(_ONE_INCIDENT.format(once[0]), rule, force + everything + once, sure)
    if "`" in rule:
        return None
    if everything and (duty or (is_bare and (force or subject_words(rule) < 2))):
        return Breadth(_UNLIMITED.format(everything[0]), rule, force + everything, sure=False)
    if not is_named and (thinking := _words(rule, "thinking")):
        return Breadth(_UNLIMITED.format(thinking[0]), rule, thinking, sure=False)
    if absolute and is_bare and _has(rule, "generic") and _subjects(rule, "generic") < 2:
        return Breadth(_UNLIMITED.format(absolute[0]), rule, absolute, sure=False)
    return None


def _blanket_ban(wording: Wording) -> Breadth | None:
    """One thing is banned outright, with no way round, and no reason that would hold every time."""
    rule = wording.sentence
    if len(wording.text) > _BRIEF or not wording.is_bare_ban or subject_words(rule) > 1:
        return None
    if _has(rule, "condition") or _has(rule, "grave") or _has(wording.text, "exception"):
        return None
    if not wording.lacks_reason(is_advice=False) and not _has(wording.text, "past"):
        return None
    ban = tuple(words_in(rule, LESSON_WORDS, "ban"))
    return Breadth(_UNLIMITED.format(ban[0]), rule, ban, sure=False)


def _subjects(text: str, besides: str) -> int:
    return subject_words(pattern(BREADTH_WORDS, besides).sub(" ", lower(text)))


def _has(text: str, key: str) -> bool:
    return says(text, BREADTH_WORDS, key)


def _words(text: str, key: str) -> tuple[str, ...]:
    return tuple(words_in(text, BREADTH_WORDS, key))
