"""Links to memos that are not there. A [[name]] with no target is allowed on purpose."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from memtriage.base.caching import per_document
from memtriage.base.deferred import deferred
from memtriage.base.word_lists import Scan
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.words import PATHS_WORDS
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.intents import FixDeadLink
from memtriage.judge.verdict import Basis
from memtriage.markdown.links import Link, Style
from memtriage.markdown.plain import clip, without_bullet
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    from memtriage.base import nearest_name
else:
    nearest_name = deferred("memtriage.base.nearest_name")


CHECK = Check(
    name="dead-link",
    rank=100,
    severity="warning; hint for a bare file name",
    finds="A link to a missing `.md` file. A `[[name]]` with no target is allowed",
    fixes="Point it at a file with a similar name; remove it",
)


NEAR_NAME = 88
MAX_GUESSES = 200
_MEMO_NAME = re.compile(r"(?:feedback|project|reference|user)[-_][^/]+\.md")


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    found = 0
    for document in memory.documents.values():
        if ".md" not in document.text or memory.area_of(document.path) not in (
            Area.MEMORY,
            Area.BANK,
        ):
            continue
        dead = {
            link.target: link
            for link in reversed(document.links)
            if _is_dead(inputs, document, link)
        }
        for link in reversed(dead.values()):
            found += 1
            yield _finding(memory, document, link, guess=found <= MAX_GUESSES)


def _is_dead(inputs: Inputs, document: Document, link: Link) -> bool:
    memory = inputs.memory
    if link.in_code or link.style is Style.WIKI or not link.target.lower().endswith(".md"):
        return False
    if link.style is Style.NAME and not _is_pointer_by_name(memory, document, link):
        return False
    if memory.graph.resolve(document, link):
        return False
    places = memory.places
    path = Path(os.path.normpath(document.path.parent / link.target))
    roots = [document.path.parent, *([places.project] if places.project else [])]
    if any(inputs.exists(root / link.target) for root in roots) and path not in memory.removed:
        return False
    # Elsewhere it may be a path on another machine, or one meant from the project's root.
    is_local = path.parent.is_dir() or document is memory.index
    return places.area_of(path) is not None and is_local


def _is_pointer_by_name(memory: Memory, document: Document, link: Link) -> bool:
    if document is not memory.index or "/" in link.target:
        return False
    line = without_bullet(document.lines[document.row_at(link.span[0])]).lstrip("*`")
    if Scan(line.replace(link.target, "")).first(PATHS_WORDS, "known-gone"):
        return False
    is_upper_case = link.target[:-3].isupper()  # README.md and its like belong to the project.
    return bool(_MEMO_NAME.fullmatch(link.target)) or (
        line.startswith(link.target) and not is_upper_case
    )


@per_document
def _masked_lines(document: Document) -> list[str]:
    return document.mask(document.text).split("\n")


def _finding(memory: Memory, document: Document, link: Link, *, guess: bool) -> Finding:
    row, name = document.row_at(link.span[0]), memory.places.name_of(document.path)
    holders = [e.id for e in memory.entries_of(document) if e.rows is None or row in e.rows]
    line = _masked_lines(document)[row]
    target = document.mask(link.target)
    removal = "Remove the pointer" if memory.graph.is_sub_index(document) else "Keep only its words"
    fixes = [Fix(removal, FixDeadLink(document.path, link.target, None))]
    if guess and (near := _nearest(memory, document, link)):
        label = f"Point it at {memory.places.name_of(near)}"
        fixes.insert(0, Fix(label, FixDeadLink(document.path, link.target, near)))
    is_link = link.style is Style.MARKDOWN  # A bare file name may mean a file somewhere else.
    return Finding(
        CHECK.name,
        Severity.WARNING if is_link else Severity.HINT,
        (holders[-1] if holders else name,),
        f"{name} links to {target}, which does not exist. The agent gets nothing."
        if is_link
        else f"Does {name} mean a memo by {target}? There is none of that name.",
        (f"line {row + 1}: {clip(line.strip(), 200)}",),
        (target,),
        tuple(fixes),
        at=(document.path, row + 1),
        about=link.target,
        basis=Basis.FACT if is_link else Basis.GUESS,
        confidence=0.6,
    )


def _nearest(memory: Memory, document: Document, link: Link) -> Path | None:
    """A file of the same name elsewhere, or one with a near name that nothing leads to."""
    wanted, memos = Path(link.target).name.casefold(), memory.graph.memos
    if same := [path for path in memos if path.name.casefold() == wanted]:
        return same[0]
    lost = {path: path.name.casefold() for path in memos if not memory.graph.route_to(path)}
    lost.pop(document.path, None)
    return nearest_name.nearest(wanted, lost, NEAR_NAME, whole=True)
