"""Check an answer of the second round against the text, and turn it into records."""

from dataclasses import replace
from itertools import combinations
from unicodedata import normalize

from memtriage.judge.reading import records, written
from memtriage.judge.reading.followup_tasks import PAIR, done_record, is_shown_whole
from memtriage.judge.reading.passages import Passage, fault_of, fault_of_line, replaced
from memtriage.judge.reading.question import Intake, Json
from memtriage.judge.reading.quotes import find_quote, one_line
from memtriage.judge.reading.records import PairReading, Relation
from memtriage.judge.reading.texts import entries_by_key
from memtriage.judge.reading.written import Name, Purpose
from memtriage.markdown.plain import without_bullet
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

_Records = dict[str, Json]


class _DroppedError(Exception):
    """One item of an answer is not kept. The message is the cause."""


def take_answer(memory: Memory, about: Json, answer: Json) -> Intake:
    if not _is_intact(about) or not isinstance(about.get("left_out", []), list):
        return Intake(dropped=["the stored question is damaged"])
    intake, checker = Intake(done_record(about["settled"])), _Checker(memory, about)
    intake.readings |= done_record(about.get("left_out", []), is_left_out=True)
    # Pairs come first, as a merge is kept only for what they call duplicates.
    for field, take in (
        ("pairs", checker.pair),
        ("merges", checker.merge),
        ("rewrites", checker.rewrite),
        ("rules", checker.rule),
        ("names", checker.name),
    ):
        for item in answer.get(field, ()):
            try:
                intake.readings |= take(item)
            except _DroppedError as error:
                intake.dropped.append(str(error))
    return intake


def _is_intact(about: object) -> bool:
    match about:
        case {
            "shown": dict(shown),
            "descriptions": dict(),
            "tasks": dict(tasks),
            "settled": list(),
        }:
            are_keys = all(isinstance(key, str) for key in shown.values())
            return are_keys and all(map(_is_task, tasks.values()))
    return False


def _is_task(task: object) -> bool:
    match task:
        case {"kind": str(kind), "entries": [_, *_] as names}:
            expected = {PAIR: 2, Purpose.NAME: len(names)}.get(kind, 1)
            return len(names) == expected and all(isinstance(name, str) for name in names)
    return False


class _Checker:
    """Each public method checks one item of its kind, and gives its records."""

    def __init__(self, memory: Memory, about: Json) -> None:
        self._memory, self._about = memory, about
        self._relations: dict[frozenset[Entry], Relation] = {}

    def pair(self, item: Json) -> _Records:
        _, (a, b) = self._task(item, PAIR)
        first = records.pair_reading(self._memory, a, b) or PairReading(Relation.SUSPECTED, a, b)
        reason = self._memory.secrets.mask(one_line(item["reason"]))
        is_suspected = first.relation is Relation.SUSPECTED
        is_doubted_conflict = first.relation is Relation.CONFLICT and not first.sure
        if item["relation"] != "neither":
            quote_a, quote_b = find_quote(a, item["quote_a"]), find_quote(b, item["quote_b"])
            if not quote_a or not quote_b:
                raise _DroppedError("its quote is not in the text")
            pair = replace(
                first,
                relation=Relation(item["relation"]),
                a=a,
                b=b,
                quote_a=quote_a,
                quote_b=quote_b,
                reason=reason,
                newer={"a": a, "b": b}.get(item["newer"]),
                sure=item["sure"] and (first.sure or is_suspected),
                is_partial=item.get("partial", first.is_partial),
            )
        elif is_suspected or is_doubted_conflict or (item["sure"] and reason):
            pair = PairReading(Relation.UNRELATED, a, b, reason=reason)
        else:  # A mere doubt does not overrule the first reading.
            pair = replace(first, sure=False)
        self._relations[frozenset((a, b))] = pair.relation
        return records.pair_record(pair)

    def merge(self, item: Json) -> _Records:
        members = [self._entry(name) for name in dict.fromkeys((item["keep"], *item["others"]))]
        if {self._relation(*two) for two in combinations(members, 2)} != {Relation.DUPLICATE}:
            raise _DroppedError("it merges entries that were not found to be duplicates")
        if not all(map(is_shown_whole, members)):
            raise _DroppedError("it merges an entry that was shown only in part")
        return written.merge_record(members, *self._new_text(item["keep"], item))

    def rewrite(self, item: Json) -> _Records:
        kind, (entry,) = self._task(item, Purpose.NARROW, Purpose.LASTING)
        (name,) = self._about["tasks"][item["task"]]["entries"]
        passages, description = self._new_text(name, item)
        if replaced(entry.body, passages) == entry.body and not description:
            raise _DroppedError("its rewrite changes nothing")
        return written.rewrite_record(entry, Purpose(kind), passages, description)

    def rule(self, item: Json) -> _Records:
        _, (entry,) = self._task(item, Purpose.RULE)
        return written.rule_record(entry, self._line(without_bullet(item["line"])))

    def name(self, item: Json) -> _Records:
        _, entries = self._task(item, Purpose.NAME)
        name = Name(self._line(item["title"]), self._line(item["description"]))
        return written.name_record(entries, name)

    def _task(self, item: Json, *kinds: str) -> tuple[str, list[Entry]]:
        task = self._about["tasks"].get(item["task"])
        if not task or task["kind"] not in kinds:
            raise _DroppedError("its id was not asked about")
        return task["kind"], [self._entry(name) for name in task["entries"]]

    def _entry(self, name: str) -> Entry:
        if name not in self._about["shown"]:
            raise _DroppedError("its id was not asked about")
        found = entries_by_key(self._memory).get(self._about["shown"][name])
        if not found:
            raise _DroppedError("its entry has changed since the question")
        return found[0]

    def _relation(self, a: Entry, b: Entry) -> Relation | None:
        first = records.pair_reading(self._memory, a, b)
        return self._relations.get(frozenset((a, b)), first.relation if first else None)

    def _new_text(self, name: str, item: Json) -> tuple[list[Passage], str]:
        entry = self._entry(name)
        passages = [Passage(_as_body(p["old"]), _as_body(p["new"])) for p in item["passages"]]
        body = replaced(entry.body, passages)
        if body is None:
            raise _DroppedError("a passage to replace does not stand exactly once in the text")
        if fault := fault_of(entry, body):
            raise _DroppedError(fault)
        self._refuse_secrets(body)
        description = item.get("description", "").strip()
        was_seen = entry.description and entry.description == self._about["descriptions"].get(name)
        is_new = was_seen and description and description != entry.description
        return passages, self._line(description) if is_new else ""

    def _line(self, text: str) -> str:
        line = " ".join(normalize("NFC", text).split())
        if fault := fault_of_line(line) if line else "it is empty":
            raise _DroppedError(fault)
        self._refuse_secrets(line)
        return line

    def _refuse_secrets(self, text: str) -> None:
        if self._memory.secrets.found_in(text):
            raise _DroppedError("it holds a secret")


def _as_body(text: str) -> str:
    return normalize("NFC", text).replace("\r\n", "\n")
