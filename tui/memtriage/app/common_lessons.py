"""Lessons that several projects have each learned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap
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


# A memo as two numbers: the place of its store in a list, and of its file in that store.
Position = list[int]


def common_lessons(
    memories: Sequence[Memory], groups: Iterable[Iterable[Position]]
) -> list[CommonLesson]:
    """Those of the `duplicate_groups` that span several stores, and are not yet a user's rule."""
    documents = [list(memory.documents.values()) for memory in memories]

    def copy_at(store: int, file: int) -> tuple[Memory, Entry]:
        return memories[store], memories[store].entries_of(documents[store][file])[0]

    lessons = [
        CommonLesson(tuple(sorted(starmap(copy_at, group), key=lambda c: -len(c[1].body))))
        for group in groups
    ]
    return [
        lesson for lesson in lessons if lesson.projects > 1 and not _is_already_a_user_rule(lesson)
    ]


def duplicate_groups(memories: Sequence[Memory]) -> list[list[Position]]:
    """The memos of all stores are read as one store, and checked for duplicates."""
    memos = {
        f"{store}/{entry.id}": ([store, file], entry)
        for store, memory in enumerate(memories)
        for file, document in enumerate(memory.documents.values())
        for entry in memory.entries_of(document)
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
    return [
        [memos[name][0] for name in sorted(group)]
        for group in dict.fromkeys(groups.values())
        if group <= memos.keys()
    ]


def _is_already_a_user_rule(lesson: CommonLesson) -> bool:
    config = lesson.copies[0][0].places.config
    return (config / "rules" / f"{slug(lesson.entry.title)}.md").exists()
