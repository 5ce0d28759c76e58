"""New memo files, in Claude Code's own format."""

import re
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, imports, relink, removal, splice
from memtriage.changes.entries import subsections
from memtriage.changes.index.pointers import HOOK_WIDTH, LABEL_WIDTH, pointer_line
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.markdown import frontmatter
from memtriage.markdown.plain import first_line, phrase, plain, slug
from memtriage.markdown.render import labelled, scope_sentence, shortened_label
from memtriage.memory.entry import Entry, Kind

DESCRIPTION_WIDTH = 160


def memo_text(name: str, description: str, body: str, metadata: dict[str, str]) -> str:
    keys = {"name": name, "description": description, "node_type": "memory", **metadata}
    return frontmatter.with_keys(f"---\n---\n\n{body.rstrip()}\n", keys)


def without_comments(text: str) -> str:
    """A comment that is quoted in the index and clipped there would never close."""
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)


def summary_of(entry: Entry, width: int = DESCRIPTION_WIDTH) -> str:
    """What a pointer can say of an entry."""
    if entry.description:
        return phrase(entry.description, width)
    text = without_comments(definitions.as_words(entry.body, entry.document))
    lines = [line for line in text.split("\n") if not line.startswith("#")]
    opening = first_line("\n".join(lines), width)
    if opening.startswith("|"):
        cells = [cell.strip() for cell in opening.split("|")]
        return f"A table of {', '.join(filter(None, cells))}"
    return opening or entry.title


def _description_of(part: Entry) -> str:
    """A description is read without the text, so it opens with the context of its words."""
    summary = summary_of(part)
    own = [part.title] if subsections.own_heading(part) else []
    labels = [plain(shortened_label(label)) for label in (*carry.labels_of(part), *own)]
    return labelled(summary, [label for label in labels if label != summary])


def pointer_to(draft: Draft, entry: Entry, path: Path) -> str:
    role = entry.meta.get("role")
    mark = f"({role}) " if role in ("original", "copy") else ""
    title, labels = carry.title_and_labels(entry)
    # Shortened later, the plain words would no longer show where their code was.
    summary = summary_of(entry, HOOK_WIDTH - len(mark))
    hook = mark + ("" if summary == title and len(title) <= LABEL_WIDTH else summary)
    hook = f"{scope_sentence(entry.context.paths)} {hook}".strip()
    if len(in_context := labelled(title, labels)) <= LABEL_WIDTH:
        return pointer_line(in_context, path, hook, draft.places.index)
    link = pointer_line(title, path, hook, draft.places.index).removeprefix("- ")
    return f"- {labelled(link, [shortened_label(label) for label in labels])}"


def copy_to_memo(draft: Draft, entry: Entry, folder: Path) -> Path:
    """Write an entry's text as a file of its own. The entry itself stays."""
    document = entry.document
    stem = slug(definitions.as_words(entry.title, document)) if entry.is_part else entry.path.stem
    path = draft.free_path(folder, stem)
    if not entry.is_part:
        text = relink.rebased(draft, document, (0, len(document.text)), path)
    else:
        text = carry.with_scope(carry.carried(draft, entry, path), entry)
        is_lesson = entry.kind in (Kind.LESSON, Kind.ALWAYS, Kind.RULE)
        metadata = {"type": "feedback" if is_lesson else "project"}
        if draft.places.area_of(path) is Area.ARCHIVE:
            metadata["from"] = draft.places.name_of(entry.path)
        if entry.context.paths:
            metadata["paths"] = ", ".join(entry.context.paths)
        text = memo_text(path.stem, _description_of(entry), text.replace("\r\n", "\n"), metadata)
    draft.write(path, text, mode_from=entry.path)
    return path


def remove_part(draft: Draft, entry: Entry, successor: Path | None, pointer: str = "") -> None:
    """Take a part out of its file. Links to it go to its successor; a pointer takes its place.

    What the rest of the file needs stays: the context of the blocks below, and definitions.
    So do the imports of a part that moves. A heading or a caption that is left empty goes.
    """
    if successor:
        relink.repoint(draft, relink.references(draft, entry), successor)
    entry = draft.find(entry)
    if pointer:
        draft.new_lines.add(pointer)
    in_place = [pointer] if pointer else []
    if successor and (names := imports.imports_in(draft, entry)):
        in_place += imports.staying_lines(entry, names)
        holder = draft.places.name_of(entry.path)
        draft.note(f"The import of {', '.join(names)} stays in {holder}, and loads as before.")
    _write_rest(draft, entry, _without_part(entry, in_place))
    draft.new_ids[entry.id] = draft.places.name_of(successor) if successor else None


def _without_part(part: Entry, in_place: list[str]) -> str:
    """The text of a part's file, with these lines and what the rest needs in the part's place."""
    assert part.rows is not None
    document, rows = part.document, part.rows
    heading = subsections.own_heading(part)
    opening = []
    if heading and (in_place or subsections.below(part, heading)):
        opening.append(document.slice(heading.rows))
    if in_place:
        first = document.lines[rows.start]
        margin = first[: len(first) - len(first.lstrip(" \t"))] if part.context.parents else ""
        opening.append("".join(f"{margin}{line}\n" for line in in_place))
    needed = removal.needed_below(
        document, range(heading.rows.stop, rows.stop) if opening and heading else rows
    )
    left = definitions.left_behind(document, rows)
    if not opening:
        rows = removal.with_emptied(document, rows)
    if not needed and removal.would_fall_under_caption(document, rows):
        needed = "---\n"
    # Next to other text, a definition or a ruler would be read as part of that.
    apart = "\n".join(filter(None, [left, needed]))
    closing = _set_apart(document, rows, apart, opens=not opening) if apart else ""
    staying = "\n".join(filter(None, [*opening, closing]))
    return document.spliced(rows, staying) if staying else splice.without_rows(document, rows)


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
    # A rule file's title has gone along with its rules, and so have its `paths:`.
    blocks = Document(part.path, text).blocks if part.path.parent.name == "rules" else None
    is_spent = blocks is not None and [block.level for block in blocks] in ([], [1])
    draft.write(part.path, None if is_spent else text)
