"""New memo files, in Claude Code's own format."""

import re
import textwrap
from pathlib import Path

from memtriage.memory import frontmatter
from memtriage.memory.entry import Entry, Kind
from memtriage.plans import relink, splice
from memtriage.plans.draft import Draft
from memtriage.plans.index.pointers import pointer_line
from memtriage.text.plain import clip, first_line, plain, slug
from memtriage.text.secrets import redact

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
    lines = [
        line
        for line in without_comments(redact(entry.body)).split("\n")
        if not line.startswith("#")
    ]
    opening = first_line("\n".join(lines), DESCRIPTION_WIDTH)
    if opening.startswith("|"):
        cells = [cell.strip() for cell in opening.split("|")]
        return f"A table of {', '.join(filter(None, cells))}"
    return opening or entry.title


def pointer_to(draft: Draft, entry: Entry, path: Path) -> str:
    role = entry.meta.get("role")
    mark = f"({role}) " if role in ("original", "copy") else ""
    return pointer_line(entry.title, path, mark + summary_of(entry), draft.places.index)


def copy_to_memo(draft: Draft, entry: Entry, folder: Path) -> Path:
    """Write an entry's text as a file of its own. The entry itself stays."""
    stem = slug(entry.title) if entry.is_part else entry.path.stem
    path = draft.free_path(folder, stem)
    document = entry.document
    span = document.span(entry.rows) if entry.rows else (0, len(document.text))
    text = relink.rebased(draft, document, span, path)
    if entry.is_part:
        is_lesson = entry.kind in (Kind.LESSON, Kind.ALWAYS, Kind.RULE)
        metadata = {"type": "feedback" if is_lesson else "project"}
        if folder.name == "archive":
            metadata["from"] = draft.places.name_of(entry.path)
        body = textwrap.dedent(text.replace("\r\n", "\n")) if text[:4].strip() else text
        text = memo_text(path.stem, summary_of(entry), body.replace("\r\n", "\n"), metadata)
    draft.write(path, text, mode_from=entry.path)
    return path


def remove_part(draft: Draft, entry: Entry, successor: Path | None, pointer: str = "") -> None:
    """Take a part out of its file. Links to it go to its successor; a pointer takes its place."""
    if successor:
        relink.repoint(draft, relink.references(draft, entry), successor)
    entry = draft.find(entry)
    assert entry.rows is not None
    if pointer:
        draft.new_lines.add(pointer)
        text = entry.document.spliced(entry.rows, pointer + "\n")
    else:
        text = splice.without_rows(entry.document, entry.rows)
    # A rule file's title has gone along as the title of its one rule.
    is_spent = entry.path.parent.name == "rules" and text.strip() in ("", f"# {entry.label}")
    draft.write(entry.path, None if is_spent else text)
    draft.new_ids[entry.id] = draft.places.name_of(successor) if successor else None
