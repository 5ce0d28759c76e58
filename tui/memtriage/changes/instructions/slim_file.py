"""Move sections of an instruction file to the bank and to rule files, and leave pointers."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from memtriage.base.display import count
from memtriage.changes.bank import bank
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, imports, relink, splice
from memtriage.changes.entries.move import require_consent
from memtriage.changes.instructions import anchors
from memtriage.changes.instructions.destinations import as_entry, destinations, folder_for_rules
from memtriage.claude.tokens import estimate_tokens
from memtriage.files.document import Document
from memtriage.files.sections import headings, sections
from memtriage.intents import SlimInstructions
from memtriage.markdown.anchors import anchors_of
from memtriage.markdown.blocks import Block
from memtriage.markdown.code import closing_line
from memtriage.markdown.plain import clip, plain, slug
from memtriage.memory.entry import Entry
from memtriage.memory.long_instructions import (
    POINTERS_HEADING,
    Destination,
    InstructionSection,
    instruction_file,
    movable_sections,
    with_subsections,
)

NAMED_SUBSECTIONS = 12  # in one pointer


@dataclass(frozen=True)
class _Group:
    """The sections under one outermost heading that go to the same place."""

    to: Destination
    outermost: InstructionSection
    members: list[InstructionSection]

    @property
    def title(self) -> str:
        return (self.members[0] if len(self.members) == 1 else self.outermost).title


def slim_file(draft: Draft, intent: SlimInstructions) -> str:
    source = instruction_file(draft.memory, intent.file)
    name = draft.places.name_of(source.path)
    leaving = destinations(draft, source, intent)
    former = dict(zip(headings(source), anchors_of(headings(source)), strict=True))
    moved: dict[str, tuple[Path, str]] = {}  # by the former anchor
    pointers = []
    for group in _groups(source, leaving):
        carried = _headings_of(source, group)
        entry = _joined(draft, source, group, carried)
        home = _write(draft, entry, group, intent.share)
        now = anchors_of(headings(draft.document(home)))[-len(carried) :]
        arrived = dict(zip(carried, now, strict=True))
        own = {each.heading for each in group.members}
        for heading, anchor in arrived.items():
            if heading in own or former[heading] not in moved:
                moved[former[heading]] = (home, anchor)
        moved |= {each: (home, each) for each in anchors.html_anchors(entry.source)}
        pointers.append(_pointer(source, group, home, arrived[group.outermost.heading]))
        draft.note(f"{_named(group)} goes into {draft.places.name_of(home)}.")

    text, staying = _rest(draft, source, leaving)
    with_text = {each.heading for each in leaving}
    for heading, anchor in zip(staying, anchors_of(staying), strict=True):
        if heading not in with_text:
            moved[former[heading]] = (source.path, anchor)
    draft.write(source.path, text)
    anchors.follow(draft, source.path, moved)
    draft.write(source.path, _with_pointers(draft.document(source.path), pointers))
    draft.notes.insert(0, _sizes(name, source, draft.document(source.path)))
    return f"Slim {name}"


def _groups(source: Document, leaving: dict[InstructionSection, Destination]) -> list[_Group]:
    members = defaultdict(list)
    for section, to in leaving.items():
        outermost = movable_sections(source)[section.outermost - 1]
        members[to, outermost].append(section)
    return [_Group(to, outermost, each) for (to, outermost), each in members.items()]


def _headings_of(source: Document, group: _Group) -> list[Block]:
    """The headings of a group's sections, and those above them that give them their meaning."""
    found = {each.heading for each in group.members} | {group.outermost.heading}
    for each in group.members:
        found.update(carry.context_of(source, each.heading.rows.start).headings)
    return sorted(found, key=lambda heading: heading.rows.start)


def _joined(draft: Draft, source: Document, group: _Group, carried: list[Block]) -> Entry:
    """A group as one entry, of a file that holds nothing else."""
    rows = {each.heading: each.rows for each in group.members}
    pieces = (source.slice(rows[h]) if h in rows else _introduced(source, h) for h in carried)
    text = "\n" + "".join(piece.rstrip("\r\n") + "\n\n" for piece in pieces).rstrip("\n") + "\n"
    text = definitions.completed(text + closing_line(text), source)
    alone = replace(source, text=anchors.with_own_name(text, source.path), cache={})
    return as_entry(draft, alone, group.title, range(1, len(alone.lines)))


def _introduced(source: Document, heading: Block) -> str:
    """What a subsection needs of the section above it: the heading and its introduction."""
    blocks = filter(None, [heading, carry.introductions(source).get(heading)])
    return "\n\n".join(source.slice(block.rows).rstrip("\r\n") for block in blocks)


def _write(draft: Draft, entry: Entry, group: _Group, share: bool) -> Path:
    if not group.to.globs:
        home = bank.bank_path(draft, group.to.bank_file)
        require_consent(draft, entry, home, share)
        bank.absorb(draft, entry, home)
        return home
    home = draft.free_path(folder_for_rules(draft, entry.document), slug(group.title))
    require_consent(draft, entry, home, share)
    text = bank.as_rule_file(draft, entry, home, group.to.globs)
    draft.write(home, imports.without_new_imports(draft, entry, text, home), mode_from=entry.path)
    return home


def _rest(
    draft: Draft, source: Document, leaving: dict[InstructionSection, Destination]
) -> tuple[str, list[Block]]:
    """The file without the sections, and the headings that it still has.

    An import stays under its heading, as it would load from nowhere else.
    """
    staying_imports = {}
    for section in leaving:
        rows = range(section.heading.rows.start, section.rows.stop)
        entry = as_entry(draft, source, section.title, rows)
        if names := imports.imports_in(draft, entry):
            staying_imports[section] = "\n".join(imports.staying_lines(entry, names)) + "\n\n"
            draft.note(f"The import of {', '.join(names)} stays, and loads as before.")
    emptied = leaving.keys() - staying_imports.keys()
    edits: list[splice.Replacement] = []
    gone = set()
    for section in movable_sections(source):
        tree = [each for each in with_subsections(source, section) if not each.is_container]
        if emptied.issuperset(tree):
            gone.add(section.heading)
            rest = ""
        elif section in leaving:
            if all(each in leaving for each in tree):  # Only imports stay.
                heading = source.slice(section.heading.rows).rstrip("\r\n")
            else:
                heading = _introduced(source, section.heading)
            rest = f"{heading}\n\n{staying_imports.get(section, '')}".replace("\r\n", "\n")
        else:
            continue
        edits.append((source.span(section.rows), rest.replace("\n", source.newline)))
    text = splice.with_spans(source.text, _set_apart(source, edits))
    if source.text[edits[-1][0][1] :] == "":
        text = text.rstrip("\r\n") + source.newline if text.strip("\ufeff\r\n") else text
    text = definitions.completed(text, source, source.newline)
    text = definitions.without_unused(source, Document(source.path, text))
    return text, [heading for heading in headings(source) if heading not in gone]


def _set_apart(source: Document, edits: list[splice.Replacement]) -> list[splice.Replacement]:
    """Add a blank line where the text above a cut has none, so that it joins nothing below."""
    ends = {end for (_, end), _ in edits}
    result = []
    for (start, end), text in edits:
        row = source.row_at(start)
        is_tight = not text and start not in ends and row > 0 and source.lines[row - 1].strip()
        result.append(((start, end), source.newline if is_tight else text))
    return result


def _named(group: _Group) -> str:
    """A group's heading, with those of its subsections."""
    inner = [each.title for each in group.members if each != group.outermost]
    more = len(inner) - NAMED_SUBSECTIONS
    listed = [clip(title, 60) for title in inner[:NAMED_SUBSECTIONS]]
    listed += [f"and {more} more"] if more > 0 else []
    return f"“{group.outermost.title}”" + (f" ({'; '.join(listed)})" if listed else "")


def _pointer(source: Document, group: _Group, home: Path, anchor: str) -> str:
    # As plain words, a heading could become a link, a comment or an import.
    subject = plain(definitions.as_words(_named(group), source))
    subject = subject.translate({ord(mark): f"\\{mark}" for mark in "@[<"})
    target = relink.href(home, source.path)
    if group.to.globs:
        globs = ", ".join(f"`{glob}`" for glob in group.to.globs)
        return f"- For {globs}, follow [{subject}]({target})."
    return f"- Before work that touches {subject}, read [{home.stem}]({target}#{anchor})."


def _with_pointers(document: Document, pointers: list[str]) -> str:
    lines = "\n".join(pointers)
    for section in sections(document, 6):
        if section.title == POINTERS_HEADING:
            return splice.with_lines(document, splice.end_of(document, section.rows), lines)
    # Below one of several top headings, the pointers would seem to belong to it.
    has_chapters = any(each.heading.level == 1 for each in movable_sections(document))
    return splice.appended(
        document, f"{'#' if has_chapters else '##'} {POINTERS_HEADING}\n\n{lines}"
    )


def _sizes(name: str, before: Document, after: Document) -> str:
    old, new = (
        f"{count(len(each.lines), 'line')} (about {estimate_tokens(each.text):,} tokens)"
        for each in (before, after)
    )
    return f"{name} had {old}, and has {new} afterwards."
