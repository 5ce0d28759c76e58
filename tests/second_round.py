"""A store whose first reading is given, and scripted answers to its second round."""

import json

from memtriage.app.workspace import Workspace
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.claude.locate import locate
from memtriage.judge.reading import records
from memtriage.judge.reading.subjects import open_questions
from memtriage.judge.reading.texts import readable
from memtriage.judge.verdict import Verdict


class SecondRound:
    def __init__(self, store, readings=None, pairs=()):
        """`readings` has the EntryReading of some ids, and `pairs` a relation and two ids each."""
        self.workspace = Workspace(locate(store.project))
        memory, stored = self.memory, {}
        for entry in readable(memory):
            reading = (readings or {}).get(entry.id, records.EntryReading(read_in=entry.tier))
            stored |= records.entry_record(entry, reading)
            stored |= records.description_record(entry, None)
            stored |= records.index_line_record(memory, entry, None)
        for relation, *ids in pairs:
            a, b = map(memory.entry, ids)
            pair = records.PairReading(
                relation, a, b, a.body[:12], b.body[:12], "Alike.", sure=True
            )
            stored |= records.pair_record(pair)
        self.keep(stored)

    def keep(self, stored):
        self.workspace.readings._add("readings", stored, 100_000)

    @property
    def memory(self):
        self.workspace.reload()
        return self.workspace.memory

    @property
    def questions(self):
        return open_questions(self.memory)

    def answer(self, question=None, **fields):
        """Answer the first open question, and return the causes of what was dropped."""
        question = question or self.questions[0]
        self.workspace.readings.note_asked([question])
        answers = [(question.id, {"pairs": []} | fields)]
        return self.workspace.readings.take(self.memory, answers).dropped

    def lines(self):
        lines = self.questions[0].prompt.split("\n")
        return [json.loads(line) for line in lines if line.startswith("{")]

    def id_of(self, name):
        return next(line["id"] for line in self.lines() if line.get("name") == name)

    def pair_answers(self, relation, **fields):
        texts = {line["id"]: line["text"] for line in self.lines() if "id" in line}
        return [
            {
                "task": line["task"],
                "quote_a": texts[line["entries"][0]][:15],
                "quote_b": texts[line["entries"][1]][:15],
                "reason": "Read in full.",
                "relation": relation,
                "newer": "unknown",
                "sure": True,
            }
            | fields
            for line in self.lines()
            if line.get("kind") == "pair"
        ]

    def fixes(self, label, *ids, detail=None):
        return rewrite_fixes(self.memory, Verdict(label, ids, "", detail))

    def apply(self, intent):
        plan = self.workspace.preview(intent)
        self.workspace.apply(intent, plan)
        return plan


def too_broad(quote):
    claim = records.OverGeneral(quote, "It was said once.", True, "A fault is committed.")
    return records.EntryReading(over_general=claim)


def rewriting(old, new, **fields):
    return [{"task": "t1", "passages": [{"old": old, "new": new}], **fields}]
