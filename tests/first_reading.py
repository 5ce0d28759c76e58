"""Scripted answers to the first round. They test the plumbing, and say nothing about accuracy."""

import json
from dataclasses import replace

from memtriage.judge.reading import entries


def cards_in(prompt):
    """The cards under each heading of a prompt."""
    groups = {"JUDGE": [], "COMPARE": [], "CATALOGUE": []}
    for line in prompt.partition("\n# END\n")[0].split("\n"):
        if line.startswith("# "):
            group = groups[line[2:]]
        else:
            group.append(json.loads(line))
    return groups


def answer_to(prompt, verdicts=None, pairs=()):
    """Call every entry sound, except as `verdicts` says by name. `pairs` go by name too."""
    cards = cards_in(prompt)
    ids = {card["name"]: card["id"] for card in cards["JUDGE"] + cards["COMPARE"]}
    sound = {"reason": "One lesson.", "tier": "on-demand", "sure": True}
    usual = {"reason": "They overlap.", "relation": "duplicate", "newer": "unknown", "sure": True}
    return {
        "entries": [
            {"id": card["id"], "quote": card.get("text", card.get("description"))[:40], **sound}
            | (verdicts or {}).get(card["name"], {})
            for card in cards["JUDGE"]
        ],
        "pairs": [
            usual | pair | {side: ids.get(pair[side], pair[side]) for side in "ab"}
            for pair in pairs
        ],
    }


def after_answer(memory, question, answer):
    """The memory with the answer taken, and the causes of what was dropped."""
    intake = entries.take_answer(memory, question.about, answer)
    stored = json.loads(json.dumps(intake.readings))
    return replace(memory, readings={**memory.readings, **stored}), intake.dropped


def after_reading(memory, verdicts=None, pairs=()):
    dropped = []
    for question in entries.open_questions(memory):
        memory, causes = after_answer(memory, question, answer_to(question.prompt, verdicts, pairs))
        dropped += causes
    return memory, dropped
