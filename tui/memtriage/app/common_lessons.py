"""Lessons that several projects have each learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memtriage.checks.check import Inputs
from memtriage.checks.kinds import duplicate
from memtriage.claude.places import Places
from memtriage.files.document import Document
from memtriage.intents import AddUserRule
from memtriage.markdown.plain import slug
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory


@dataclass(frozen=True)
class CommonLesson:
    copies: tuple[tuple[Memory, Entry], ...]  # the longest first

    @property
    def entry(self) -> Entry:
        return self.copies[0][1]

    @property
    def projects(self) -> int:
        return len({memory.places.memory for memory, _ in self.copies})

    def as_user_rule(self) -> AddUserRule:
        document = self.entry.document
        return AddUserRule(self.entry.title, document.text[document.body_start :])


def common_lessons(memories: Sequence[Memory]) -> list[CommonLesson]:
    """The memos of all stores are read as one store, and checked for duplicates."""
    memos = {
        f"{number}/{entry.id}": (memory, entry)
        for number, memory in enumerate(memories)
        for entry in memory.entries
        if entry.kind is Kind.MEMO and entry.tier is not Tier.ARCHIVE
    }
    root = Path("/all-stores").absolute()
    documents = {
        root / name: Document(root / name, e.document.text) for name, (_, e) in memos.items()
    }
    groups: dict[str, frozenset[str]] = {}
    for finding in duplicate.check(Inputs(Memory(Places(root, None, root, root), documents))):
        joined = frozenset(finding.entries).union(
            *(groups.get(name, ()) for name in finding.entries)
        )
        groups |= dict.fromkeys(joined, joined)
    lessons = [
        CommonLesson(
            tuple(sorted((memos[n] for n in sorted(group)), key=lambda c: -len(c[1].body)))
        )
        for group in dict.fromkeys(groups.values())
        if group <= memos.keys()
    ]
    return [
        lesson for lesson in lessons if lesson.projects > 1 and not _is_already_a_user_rule(lesson)
    ]


def _is_already_a_user_rule(lesson: CommonLesson) -> bool:
    config = lesson.copies[0][0].places.config
    return (config / "rules" / f"{slug(lesson.entry.title)}.md").exists()
