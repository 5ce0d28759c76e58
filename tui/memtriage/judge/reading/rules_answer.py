"""Turn a reader's answer into a rule, and keep it if it passes its examples."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.guards.installed import guard_id
from memtriage.guards.proof import proven
from memtriage.guards.rule import CONDITIONS, MATCHES_BY, Example, Response, Rule, RuleKind, Step
from memtriage.judge.reading.question import Intake, Json
from memtriage.judge.reading.quotes import find_quote, one_line
from memtriage.judge.reading.rule_records import (
    Outcome,
    RuleReading,
    rule_key,
    rule_reading,
    rule_record,
)
from memtriage.judge.reading.rules_prompt import MAX_EXAMPLES, MAX_ITEMS, MAX_RULES, MAX_TEXT
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import read_lesson, rule_sentence
from memtriage.memory.model import Memory
from memtriage.secrets import MASK, REDACTED, find_secrets

_MAX_ANSWER = 20_000  # characters of the answer for one entry
_MAX_TOLD = 300  # characters of each thing that the agent is told


def take_answer(memory: Memory, about: Json, answer: Json) -> Intake:
    by_key = {rule_key(entry): entry for entry in memory.entries}
    intake, shown = Intake(), dict(about["shown"])
    for key in about["settled"]:
        if key in by_key and not rule_reading(memory, by_key[key]):
            intake.readings |= rule_record(key, RuleReading(Outcome.PASSED_OVER))
    for item in answer["memos"]:
        key = shown.pop(item["id"], None)
        if key is None:
            intake.dropped.append("its id was not asked about, or was answered twice")
        elif key not in by_key:
            intake.dropped.append("the entry has changed since the question")
        else:
            reading = _reading(memory, by_key[key], item, item["id"] in about["second_try"])
            earlier = rule_reading(memory, by_key[key])
            # A first answer that is taken in again must not open another second try.
            kept = earlier if earlier and earlier.is_final and not reading.is_final else reading
            intake.readings |= rule_record(key, kept)
    return intake


def _reading(memory: Memory, entry: Entry, item: Json, is_second_try: bool) -> RuleReading:
    reason = one_line(item["reason"])
    if _holds_secret(memory, reason):
        reason = "The reader's reason is left out, because it holds a secret."
    if not item["rules"]:
        return RuleReading(Outcome.NO_RULE_FITS, reason)
    attempt = ""
    try:
        proposal = {key: value for key, value in item.items() if key not in ("id", "reason")}
        _refuse_unsafe(memory, proposal)
        attempt = json.dumps(proposal, ensure_ascii=False, separators=(",", ":"))
        rule = proven(_rule(memory, entry, item), memory.places.project or memory.places.start)
    except Refusal as refusal:
        failure = one_line(str(refusal), 1_000)
        if is_second_try:
            return RuleReading(Outcome.FAILED_TWICE, failure)
        return RuleReading(Outcome.FAILED_ONCE, failure, attempt=attempt)
    return RuleReading(Outcome.PROVEN, reason, rule)


def _refuse_unsafe(memory: Memory, proposal: Json) -> None:
    """Nothing of an answer that is refused here is stored."""
    if len(json.dumps(proposal, ensure_ascii=False)) > _MAX_ANSWER:
        raise Refusal(f"The answer is longer than {_MAX_ANSWER:,} characters.")
    if len(proposal["rules"]) > MAX_RULES:
        raise Refusal(f"It has more than {MAX_RULES} rules.")
    if len(proposal["stop"]) + len(proposal["allow"]) > MAX_EXAMPLES:
        raise Refusal(f"It has more than {MAX_EXAMPLES} examples.")
    lists = (each for part in proposal["rules"] for each in part.values() if isinstance(each, list))
    if any(len(each) > MAX_ITEMS for each in lists):
        raise Refusal(f"A rule has a list of more than {MAX_ITEMS} items.")
    matched = list(_texts([proposal["rules"], proposal["stop"], proposal["allow"]]))
    if any(len(text) > MAX_TEXT for text in matched):
        raise Refusal(f"A text in it is longer than {MAX_TEXT} characters.")
    if any(MASK[0] * 3 in text or REDACTED in text for text in matched):
        raise Refusal("It has a mask in place of a secret.")
    for text in _texts(proposal):
        if visible(text) != text or "\r" in text:
            raise Refusal("It has a control character.")
        if _holds_secret(memory, text):
            raise Refusal("It holds a text that looks like a secret.")


def _holds_secret(memory: Memory, text: str) -> bool:
    return bool(find_secrets(text)) or memory.secrets.mask(text) != text


def _texts(data: object) -> Iterator[str]:
    pending = [data]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case list(items):
                pending += items
            case dict(fields):
                pending += [*fields, *fields.values()]


def _rule(memory: Memory, entry: Entry, item: Json) -> Rule:
    """What the agent is told is taken from the entry, and never from the answer."""

    def quoted(words: str) -> str:
        return find_quote(entry, words) or ""

    # The runner lets pass the commands that `instead` has in backticks, so only `use` gets them.
    commands = [quoted(each).replace("`", "") for each in item.get("use", [])[:MAX_ITEMS]]
    instead = ", ".join(f"`{command}`" for command in commands if command)
    told = {
        "statement": quoted(item.get("statement", "")) or rule_sentence(entry.body),
        "reason": quoted(item.get("why", "")) or read_lesson(entry.body).why,
        "instead": instead or quoted(item.get("advice", "")).replace("`", ""),
    }
    shared: Json = {
        name: one_line(text.replace(MASK, REDACTED), _MAX_TOLD) for name, text in told.items()
    }
    shared |= {"id": guard_id(memory, entry), "response": Response(item.get("response", "deny"))}
    first, *others = (Rule(**shared, **_matching(part)) for part in item["rules"])
    examples = [_example(each, blocks=True) for each in item["stop"]]
    examples += [_example(each, blocks=False) for each in item["allow"]]
    return replace(first, also=tuple(others), examples=tuple(examples))


def _matching(part: Json) -> dict[str, Any]:
    """The fields that say what one rule matches."""
    kind = RuleKind(part["kind"])
    used = {name.rstrip("?") for name in MATCHES_BY[kind]}
    for name in ("commands", "flags", "paths", "text"):
        if part.get(name) and name not in used:
            raise Refusal(f"A {kind} rule has no {name}.")
    fields: dict[str, Any] = {"kind": kind, "text": normalize("NFC", part.get("text", ""))}
    for name in ("is_regex", "whole_file"):
        fields[name] = bool(fields["text"] and part.get(name))
    for name in ("commands", "flags", "paths", *CONDITIONS):
        items = (" ".join(normalize("NFC", each).split()) for each in part.get(name, []))
        fields[name] = tuple(dict.fromkeys(filter(None, items)))
    return fields


def _example(call: Json, blocks: bool) -> Example:
    example = Example(
        blocks,
        call.get("content", "") if call.get("path") else call.get("command", ""),
        call.get("path", ""),
        branch=call.get("branch", ""),
        tool=call.get("tool", "") if call.get("input") is not None else "",
        input=tuple((each["field"], each["value"]) for each in call.get("input", [])),
        earlier=tuple(
            Step(each.get("command", ""), each.get("edited", ""))
            for each in call.get("earlier", [])
        ),
    )
    if example.is_stop and not call.get("finish"):
        raise Refusal("An example has no command, path, tool with its input, or finish.")
    return example
