"""New memo files, in Claude Code's own format."""

import re
import textwrap
from pathlib import Path

from memtriage.memory import frontmatter
from memtriage.memory.document import Document
from memtriage.memory.entry import Entry, Kind
from memtriage.memory.places import Area
from memtriage.plans import definitions, relink, splice
from memtriage.plans.draft import Draft
from memtriage.plans.entries import subsections
from memtriage.plans.index.pointers import pointer_line
from memtriage.secrets import redact
from memtriage.text.plain import clip, first_line, plain, slug

DESCRIPTION_WIDTH = 160


def memo_text(name: str, description: str, body: str, metadata: dict[str, str]) -> str:
    keys = {"name": name, "description": description, "node_type": "memory", **metadata}
    return frontmatter.with_keys(f"---\n---\n\n{body.rstrip()}\n", keys)


def without_comments(text: str) -> str:
    """A comment that is quoted in the index and clipped there would never close."""
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)


def summary_of(entry: Entry) -> str:
    """What a pointer can say of an entry."""
    if entry.description:
        return clip(plain(redact(entry.description)), DESCRIPTION_WIDTH)
    text = without_comments(redact(definitions.as_words(entry.body, entry.document)))
    lines = [line for line in text.split("\n") if not line.startswith("#")]
    opening = first_line("\n".join(lines), DESCRIPTION_WIDTH)
    if opening.startswith("|"):
        cells = [cell.strip() for cell in opening.split("|")]
        return f"A table of {', '.join(filter(None, cells))}"
    return opening or entry.title


def pointer_to(draft: Draft, entry: Entry, path: Path) -> str:
    role = entry.meta.get("role")
    mark = f"({role}) " if role in ("original", "copy") else ""
    title = definitions.as_words(entry.title, entry.document)
    return pointer_line(title, path, mark + summary_of(entry), draft.places.index)


def copy_to_memo(draft: Draft, entry: Entry, folder: Path) -> Path:
    """Write an entry's text as a file of its own. The entry itself stays."""
    document = entry.document
    stem = slug(definitions.as_words(entry.title, document)) if entry.is_part else entry.path.stem
    path = draft.free_path(folder, stem)
    if not entry.is_part:
        text = relink.rebased(draft, document, (0, len(document.text)), path)
    else:
        text = relink.carried(draft, entry, path)
        is_lesson = entry.kind in (Kind.LESSON, Kind.ALWAYS, Kind.RULE)
        metadata = {"type": "feedback" if is_lesson else "project"}
        if draft.places.area_of(path) is Area.ARCHIVE:
            metadata["from"] = draft.places.name_of(entry.path)
        body = textwrap.dedent(text.replace("\r\n", "\n")) if text[:4].strip() else text
        text = memo_text(path.stem, summary_of(entry), body.replace("\r\n", "\n"), metadata)
    draft.write(path, text, mode_from=entry.path)
    return path


def remove_part(draft: Draft, entry: Entry, successor: Path | None, pointer: str = "") -> None:
    """Take a part out of its file. Links to it go to its successor; a pointer takes its place.

    What the rest of the file needs stays: the heading over subsections, and definitions.
    """
    if successor:
        relink.repoint(draft, relink.references(draft, entry), successor)
    entry = draft.find(entry)
    assert entry.rows is not None
    document, rows = entry.document, entry.rows
    heading = subsections.own_heading(entry)
    has_subsections = heading and subsections.below(entry, heading)
    staying = [
        document.slice(heading.rows) if heading and has_subsections else "",
        pointer + "\n" if pointer else "",
        definitions.left_behind(document, rows),
    ]
    if pointer:
        draft.new_lines.add(pointer)
    if staying[-1]:  # Next to other text, a definition would be read as part of that.
        staying[-1] = _set_apart(document, rows, staying[-1], opens=not any(staying[:-1]))
    if any(staying):
        _write_rest(draft, entry, document.spliced(rows, "\n".join(filter(None, staying))))
    else:
        _write_rest(draft, entry, splice.without_rows(document, rows))
    draft.new_ids[entry.id] = draft.places.name_of(successor) if successor else None


def _set_apart(document: Document, rows: range, text: str, *, opens: bool) -> str:
    lines = document.lines
    above = opens and rows.start > 0 and lines[rows.start - 1].strip()
    below = rows.stop < len(lines) and lines[rows.stop].strip()
    return ("\n" if above else "") + text + ("\n" if below else "")


def remove_spent_definitions(draft: Draft, parts: list[Entry]) -> None:
    """After parts have moved: the definitions that only they used have gone with them."""
    for part in {part.path: part for part in parts if part.is_part}.values():
        now = draft.memory.documents.get(part.path)
        if now and (text := definitions.without_spent(part.document, now)) != now.text:
            _write_rest(draft, part, text)


def _write_rest(draft: Draft, part: Entry, text: str) -> None:
    # A rule file's title has gone along as the title of its one rule.
    is_spent = part.path.parent.name == "rules" and text.strip() in ("", f"# {part.label}")
    draft.write(part.path, None if is_spent else text)
