"""Absorb text into the memory bank or the team's rules."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, relink, splice
from memtriage.changes.index import adding
from memtriage.claude.places import BANK_FILES
from memtriage.files import sections as outline
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block
from memtriage.markdown.code import closing_line
from memtriage.markdown.plain import plain, slug
from memtriage.memory.entry import Entry

BANK_POINTER = (
    "- Background (purpose, architecture, stack, progress) is in the project's `memory-bank/`"
)


def project_of(draft: Draft) -> Path:
    if not draft.places.project:
        raise Refusal(
            "This memory folder was opened without its project, so it has no memory bank and no "
            "rules. Start memtriage in the project instead."
        )
    return draft.places.project


def bank_path(draft: Draft, name: str) -> Path:
    """One of the six files, in the letter case that this bank gives it."""
    bank = project_of(draft) / "memory-bank"
    wanted = name.removesuffix(".md").casefold()
    core = next((core for core in BANK_FILES if core.casefold() == wanted), None)
    if not core:
        raise Refusal(f"The bank has no file {name}. Choose from {', '.join(BANK_FILES)}.")
    present = (*draft.memory.documents, *draft.memory.unreadable)
    same = (p for p in present if p.parent == bank and p.stem.casefold() == wanted)
    return next(same, bank / f"{core}.md")


def bank_title(path: Path) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z]|brief)", " ", path.stem)
    return f"# {words.capitalize()}\n"


def absorb(draft: Draft, entry: Entry, path: Path) -> None:
    """Add an entry's text to a bank file as one section."""
    document = draft.memory.document(path) or Document(path, bank_title(path))
    title, body = _titled(draft, entry, path, 2)
    draft.write(path, splice.appended(document, f"## {title}\n\n{carry.with_scope(body, entry)}"))


def point_at_bank(draft: Draft) -> None:
    memory, bank = draft.memory, project_of(draft) / "memory-bank"
    index = draft.document(draft.places.index)
    rows = [index.row_at(k.span[0]) for k, path in memory.graph.targets(index) if path == bank]
    if not any(map(draft.will_load, rows)):
        adding.add_pointers(draft, [BANK_POINTER])


def _is_title(entry: Entry, headings: list[Block]) -> bool:
    """Whether the first heading is over the whole text. A part that became a file kept its own."""
    first, *others = headings
    if first.rows.start != 1 or any(other.level <= first.level for other in others):
        return False
    was_part = "from" in entry.meta or slug(first.text) == entry.path.stem
    return entry.is_part or was_part or first.level == 1


def as_rule_file(draft: Draft, entry: Entry, home: Path, paths: Sequence[str] = ()) -> str:
    """An entry as a rule file for these paths, or else for the same paths as before."""
    title, body = _titled(draft, entry, home, 1)
    return with_paths(f"# {title}\n\n{body}", paths or entry.context.paths)


def with_paths(text: str, paths: Sequence[str]) -> str:
    """A rule file's text below the frontmatter that limits it to these paths, if there are any."""
    globs = "".join(f"  - {json.dumps(glob, ensure_ascii=False)}\n" for glob in paths)
    return f"---\npaths:\n{globs}---\n\n{text}" if globs else text


def _titled(draft: Draft, entry: Entry, home: Path, level: int) -> tuple[str, str]:
    source = entry.document
    if entry.is_part:
        body = carry.carried(draft, entry, home)
    else:
        body = relink.rebased(draft, source, (source.body_start, len(source.text)), home)
    body = definitions.fitted(body.replace("\r\n", "\n"), draft.document(home)).strip("\n")
    body = carry.without_scope(body, entry)
    document = Document(home, f"\n{body}\n")  # The blank line keeps a leading --- from being YAML.
    headings = list(outline.headings(document))
    title, lines = carry.title_of(entry), list(document.lines)
    if "from" in entry.meta:  # An archived part's name lacks the context that its description has.
        title = entry.description or title
    if headings and _is_title(entry, headings):
        own = headings.pop(0)
        title, lines[: own.rows.stop] = own.text, [""] * own.rows.stop
    deeper = max(level + 1 - min((heading.level for heading in headings), default=6), 0)
    for heading in headings if deeper else ():
        line = f"{'#' * min(heading.level + deeper, 6)} {heading.text}\n"
        lines[heading.rows.start : heading.rows.stop] = [line] + [""] * (len(heading.rows) - 1)
    lead = "" if _is_said(entry.description, f"{title}\n{body}") else f"{entry.description}\n\n"
    text = lead + "".join(lines).strip("\n") + "\n"
    return title, text + closing_line(text)


def _is_said(description: str, text: str) -> bool:
    """Whether a text already holds every piece of a description."""
    said = plain(text).casefold()
    pieces = re.split(": | › ", plain(description).casefold().removesuffix("…"))
    return all(piece in said for piece in pieces)
