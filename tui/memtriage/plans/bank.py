"""Absorb text into the memory bank or the team's rules."""

import re
from pathlib import Path

from memtriage.errors import Refusal
from memtriage.markdown.blocks import Block
from memtriage.memory import outline
from memtriage.memory.document import Document
from memtriage.memory.entry import Entry
from memtriage.memory.places import BANK_FILES
from memtriage.plans import definitions, relink, splice
from memtriage.plans.draft import Draft
from memtriage.plans.index import pointers
from memtriage.text.plain import plain, slug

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
    draft.write(path, splice.appended(document, as_section(draft, entry, path, 2)))
    point_at_bank(draft)


def point_at_bank(draft: Draft) -> None:
    memory, bank = draft.memory, project_of(draft) / "memory-bank"
    index = draft.document(draft.places.index)
    rows = [index.row_at(k.span[0]) for k, path in memory.graph.targets(index) if path == bank]
    if not any(memory.cutoff.loads(r) or index.lines[r].strip() in draft.new_lines for r in rows):
        pointers.add_pointer(draft, BANK_POINTER)


def _is_title(entry: Entry, heading: Block) -> bool:
    """A part that became a file has kept its heading, and is named after it."""
    was_part = "from" in entry.meta or slug(heading.text) == entry.path.stem
    return entry.is_part or was_part or heading.level == 1


def as_section(draft: Draft, entry: Entry, home: Path, level: int) -> str:
    """An entry's text under one heading of this level, with its own headings below that."""
    source = entry.document
    if entry.is_part:
        body = relink.carried(draft, entry, home)
    else:
        body = relink.rebased(draft, source, (source.body_start, len(source.text)), home)
    body = definitions.fitted(body.replace("\r\n", "\n"), draft.document(home)).strip("\n")
    document = Document(home, f"\n{body}\n")  # The blank line keeps a leading --- from being YAML.
    headings = outline.headings(document)
    title, lines = definitions.as_words(entry.title, source), list(document.lines)
    if headings and headings[0].rows.start == 1 and _is_title(entry, headings[0]):
        own = headings.pop(0)
        title, lines[: own.rows.stop] = own.text, [""] * own.rows.stop
    deeper = max(level + 1 - min((heading.level for heading in headings), default=6), 0)
    for heading in headings if deeper else ():
        line = f"{'#' * min(heading.level + deeper, 6)} {heading.text}\n"
        lines[heading.rows.start : heading.rows.stop] = [line] + [""] * (len(heading.rows) - 1)
    said = plain(entry.description).casefold() in f"{plain(title)} {plain(body)}".casefold()
    lead = "" if said else f"{entry.description}\n\n"
    return f"{'#' * level} {title}\n\n{lead}" + "".join(lines).strip("\n") + "\n"
