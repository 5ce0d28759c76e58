"""Take the answer to a first reading. Only verdicts that quote their entry are kept."""

from dataclasses import dataclass, field
from typing import Any

from memtriage.judge.reading import records
from memtriage.judge.reading.question import Intake, Json
from memtriage.judge.reading.quotes import find_quote, one_line
from memtriage.judge.reading.records import (
    Claim,
    EntryReading,
    OverGeneral,
    PairReading,
    Perishable,
    Placement,
    Relation,
    Repeated,
    WrongSummary,
)
from memtriage.judge.reading.texts import entries_by_key, hash_of, index_line, text_key
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory

NOT_ASKED = "its id was not asked about"
NOT_QUOTED = "its quote is not in the text"
CHANGED = "the entry has changed since the question was asked"
GIVEN_TWICE = "the answer has another verdict on the same entry or pair"
INCOMPLETE = "it lacks the case, the count or the new text that it needs"
NO_SUCH_LINE = "the entry has no such description or index line"
TOO_MANY = "the answer names too many suspected pairs"
_MAX_SUSPECTS = 20
_MAX_QUOTES = 3
_MAX_SUMMARY = 300  # characters


def shown_as(memory: Memory, entry: Entry) -> list[str]:
    """What a question remembers of an entry, to tell later whether it has changed."""
    return [text_key(entry), hash_of(entry.description), hash_of(index_line(memory, entry))]


def take_answer(memory: Memory, about: Json, answer: Json) -> Intake:
    shown, judged, beside = (about.get(key) for key in ("shown", "judged", "beside"))
    if not (isinstance(shown, dict) and _are_texts(judged) and _are_texts(beside)) or not all(
        _are_texts(hashes) and len(hashes) == 3 for hashes in shown.values()
    ):
        return Intake(dropped=["the stored question is damaged"])
    taker = _Taker(memory, shown)
    answered = {}
    for verdict in answer["entries"]:
        name = verdict["id"]
        if name not in about["judged"] or name in answered:
            taker.drop(GIVEN_TWICE if name in answered else NOT_ASKED)
        elif entry := taker.entry(name):
            answered[name] = entry
            taker.take_entry(entry, verdict)
    for pair in answer["pairs"]:
        taker.take_pair(pair)
    for number, pair in enumerate(answer.get("suspects", [])):
        if number < _MAX_SUSPECTS:
            taker.take_suspect(pair)
        else:
            taker.drop(TOO_MANY)
    if answered:
        compared = filter(None, map(taker.find, about["beside"]))
        taker.intake.readings |= records.batch_record(answered.values(), compared)
    return taker.intake


def _are_texts(data: Any) -> bool:
    return isinstance(data, list) and all(isinstance(each, str) for each in data)


@dataclass
class _Taker:
    memory: Memory
    shown: dict[str, list[str]]
    intake: Intake = field(default_factory=Intake)
    paired: set[frozenset[Entry]] = field(default_factory=set)

    def drop(self, cause: str) -> None:
        self.intake.dropped.append(cause)

    def find(self, name: str) -> Entry | None:
        """The entry that now has the text shown under this id; of several, the one most alike."""
        if name not in self.shown:
            return None
        hashes = self.shown[name]
        copies = entries_by_key(self.memory).get(hashes[0], [])
        alike = (entry for entry in copies if shown_as(self.memory, entry) == hashes)
        return next(alike, copies[0] if copies else None)

    def entry(self, name: str) -> Entry | None:
        if not (entry := self.find(name)):
            self.drop(CHANGED if name in self.shown else NOT_ASKED)
        return entry

    def take_entry(self, entry: Entry, verdict: Json) -> None:
        found = {
            "placement": self._placement(entry, verdict),
            "over_general": self._over_general(entry, verdict.get("over_general")),
            "perishable": self._perishable(entry, verdict.get("perishable")),
            "repeated": self._repeated(entry, verdict.get("repeated")),
            "checkable": self._claim(entry, verdict.get("checkable")),
        }
        given = {"placement", *(name for name in found if verdict.get(name))}
        undecided = tuple(name for name, claim in found.items() if name in given and not claim)
        reading = EntryReading(**found, undecided=undecided, read_in=entry.tier)  # type: ignore[arg-type]
        self.intake.readings |= records.entry_record(entry, reading)
        self._take_summaries(entry, verdict)

    def take_pair(self, given: Json) -> None:
        if not (both := self._both(given)):
            return
        a, b = both
        if frozenset(both) in self.paired:
            self.drop(GIVEN_TWICE)
            return
        quote_a, quote_b = find_quote(a, given["quote_a"]), find_quote(b, given["quote_b"])
        if not quote_a or not quote_b:
            self.drop(NOT_QUOTED)
            self._keep_unless_decided(PairReading(Relation.UNDECIDED, a, b))
            return
        self.paired.add(frozenset(both))
        newer = {"a": a, "b": b}.get(given["newer"])
        pair = PairReading(
            Relation(given["relation"]),
            *(a, b, quote_a, quote_b),
            reason=one_line(given["reason"]),
            newer=newer,
            sure=given["sure"],
            is_partial=given.get("partial", True),
        )
        self.intake.readings |= records.pair_record(pair)

    def take_suspect(self, given: Json) -> None:
        if (both := self._both(given)) and frozenset(both) not in self.paired:
            self._keep_unless_decided(PairReading(Relation.SUSPECTED, *both))

    def _keep_unless_decided(self, pair: PairReading) -> None:
        if not records.were_read_together(self.memory, pair.a, pair.b):
            self.intake.readings |= records.pair_record(pair)

    def _both(self, given: Json) -> tuple[Entry, Entry] | None:
        if given["a"] == given["b"]:
            self.drop(NOT_ASKED)
            return None
        if not (a := self.entry(given["a"])) or not (b := self.entry(given["b"])):
            return None
        # That two texts are the same is a fact, which needs no reader.
        return None if text_key(a) == text_key(b) else (a, b)

    def _claim(self, entry: Entry, given: Json | None) -> Claim | None:
        if not given:
            return None
        if not (quote := find_quote(entry, given["quote"])):
            self.drop(NOT_QUOTED)
            return None
        return Claim(quote, one_line(given["reason"]), given["sure"])

    def _placement(self, entry: Entry, given: Json) -> Placement | None:
        if not (claim := self._claim(entry, given)):
            return None
        tier = None if given["tier"] == "drop" else Tier(given["tier"])
        return Placement(**vars(claim), tier=tier, bank_file=given.get("bank_file") or "")

    def _over_general(self, entry: Entry, given: Json | None) -> OverGeneral | None:
        if not given or not (claim := self._claim(entry, given)):
            return None
        if not (harm := one_line(given["harm"])):
            self.drop(INCOMPLETE)
            return None
        return OverGeneral(**vars(claim), harm=harm)

    def _perishable(self, entry: Entry, given: Json | None) -> Perishable | None:
        if not given:
            return None
        found = [find_quote(entry, quote) for quote in given["quotes"][:_MAX_QUOTES]]
        if not (quotes := list(dict.fromkeys(filter(None, found)))):
            self.drop(NOT_QUOTED)
            return None
        reason = one_line(given["reason"])
        return Perishable(quotes[0], reason, given["sure"], tuple(quotes[1:]), given["whole"])

    def _repeated(self, entry: Entry, given: Json | None) -> Repeated | None:
        if not given or not (claim := self._claim(entry, given)):
            return None
        if not 2 <= given["times"] <= records.MAX_TIMES:
            self.drop(INCOMPLETE)
            return None
        return Repeated(**vars(claim), times=int(given["times"]))

    def _take_summaries(self, entry: Entry, verdict: Json) -> None:
        """A description or an index line that has changed since the question stays unread."""
        _, description_then, line_then = self.shown[verdict["id"]]
        _, description_now, line_now = shown_as(self.memory, entry)
        line = index_line(self.memory, entry)
        if description_then == description_now:
            wrong = self._wrong(entry, entry.description, verdict.get("description"))
            if entry.description:
                self.intake.readings |= records.description_record(entry, wrong)
        if line_then == line_now:
            wrong = self._wrong(entry, line, verdict.get("index_line"))
            if line:
                self.intake.readings |= records.index_line_record(self.memory, entry, wrong)

    def _wrong(self, entry: Entry, summary: str, given: Json | None) -> WrongSummary | None:
        if not given or not (claim := self._claim(entry, given)):
            return None
        corrected = one_line(given["corrected"], _MAX_SUMMARY)
        if not summary or corrected in ("", summary):
            self.drop(INCOMPLETE if summary else NO_SUCH_LINE)
            return None
        return WrongSummary(**vars(claim), corrected=corrected)
