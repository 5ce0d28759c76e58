"""Whether a rule is wider than its evidence, or too vague to follow.

"Always" and "never" alone prove nothing: half of all good rules have them. What counts is that
nothing limits the rule: no trigger, place, threshold, exception or named thing.
"""

import re
from dataclasses import dataclass
from unicodedata import normalize

from memtriage.text.lesson import (
    OPENING,
    Wording,
    has_anchor,
    instructs,
    lower,
    says,
    sentences,
    words_in,
)
from memtriage.text.lexicon import pattern

_READ = 4000  # characters searched for an exception, or for words that widen the rule
_WORD = re.compile(r"[가-힣]+|[ァ-ー]+|[一-鿿]{1,2}|[^\W_ぁ-鿿가-힣]+")


@dataclass(frozen=True)
class Breadth:
    reason: str
    sentence: str
    words: tuple[str, ...]  # exactly as written
    sure: bool


def too_broad(text: str, description: str = "") -> Breadth | None:
    return breadth_of(Wording(text), description)


def breadth_of(wording: Wording, description: str = "") -> Breadth | None:
    if "scope" in wording.parts:
        return None
    summary = next(sentences(normalize("NFC", description)), "")
    rules = [wording.sentence] if wording.is_rule else []
    if summary and instructs(summary):
        rules.append(summary)
    if not rules:
        return None
    return _vague(wording, rules) or _sweeping(wording, rules)


def subject_words(text: str) -> int:
    """How many words say what the text is about."""
    return len(set(_WORD.findall(pattern("breadth", "filler").sub(" ", lower(text)))))


def _vague(wording: Wording, rules: list[str]) -> Breadth | None:
    rule = rules[0]
    if has_anchor(rule) or not (words := words_in(rule, "breadth", "vague")):
        return None
    advice = wording.part("lead", "rule", "check")[:OPENING]
    if has_anchor(advice):
        return None
    subjects = subject_words(pattern("breadth", "vague").sub(" ", lower(advice)))
    if subjects > 2 * len(words_in(advice, "breadth", "vague")):
        return None
    reason = (
        f"“{words[0]}” does not say what to do, or when. "
        "The agent cannot tell whether it has followed this rule, so it changes nothing."
    )
    return Breadth(reason, rule, tuple(words), sure=subjects < 2)


def _sweeping(wording: Wording, rules: list[str]) -> Breadth | None:
    text = wording.text[:_READ]
    for rule in rules:
        found = _widened(rule, text) or _unlimited(rule, wording)
        if found:
            excused = any(_has(r, "grave") for r in rules) or _has(text, "exception")
            return None if excused else found
    return None


def _widened(rule: str, text: str) -> Breadth | None:
    if "`" in rule:
        return None
    words = words_in(f"{rule}\n{text}", "breadth", "widening")
    if not words:
        return None
    reason = (
        f"“{words[0]}” stretches this rule over every case. "
        "The agent will follow it where it does harm, too."
    )
    marks = (*words_in(rule, "breadth", "absolute"), *words)
    return Breadth(reason, rule, marks, sure=not has_anchor(rule) and not _has(rule, "limit"))


def _unlimited(rule: str, wording: Wording) -> Breadth | None:
    if "`" in rule:
        return None
    absolute = words_in(rule, "breadth", "absolute")
    if not absolute and not says(rule, "lesson", "ban"):
        return None
    everything = words_in(rule, "breadth", "everything")
    is_bare = not has_anchor(rule) and not _has(rule, "limit")
    if not is_bare and not (everything and absolute):
        return None
    once = words_in(wording.text[:OPENING], "breadth", "one_incident") if is_bare else []
    marks = (*(absolute or words_in(rule, "lesson", "ban")), *everything, *once)
    if once:
        reason = (
            f"One incident (“{once[0]}”) became a rule for every case. "
            "The agent will follow it where that cause is absent, too."
        )
        return Breadth(reason, rule, marks, sure=bool(absolute))
    if everything or (absolute and subject_words(rule) <= 3 and _has(rule, "generic")):
        reason = (
            f"“{(everything or absolute)[0]}” comes with no place, trigger or exception. "
            "The agent will apply this rule to cases that nobody had in mind."
        )
        return Breadth(reason, rule, marks, sure=False)
    return None


def _has(text: str, key: str) -> bool:
    return says(text, "breadth", key)
