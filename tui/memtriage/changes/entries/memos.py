"""New memo files, in Claude Code's own format."""

import re
from itertools import dropwhile, takewhile
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, relink
from memtriage.changes.entries import subsections
from memtriage.changes.index.pointers import HOOK_WIDTH, LABEL_WIDTH, pointer_line
from memtriage.claude.memo_format import memo_text
from memtriage.claude.places import Area
from memtriage.markdown.blocks import Block, parse, walk
from memtriage.markdown.context import is_caption
from memtriage.markdown.plain import first_line, phrase, plain, slug
from memtriage.markdown.render import labelled, scope_sentence, shortened_label
from memtriage.memory.entry import Entry, Kind

DESCRIPTION_WIDTH = 160


def sub_index_text(path: Path, topic: str, body: str) -> str:
    metadata = {"type": "reference", "role": "sub-index", "topic": topic}
    return memo_text(path.stem, f"Pointers to memos: {topic}", body, metadata)


def without_comments(text: str) -> str:
    """Remove HTML comments. One that was clipped in the index would never close."""
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)


def summary_of(entry: Entry, width: int = DESCRIPTION_WIDTH) -> str:
    """What a pointer can say of an entry."""
    if entry.description:
        return phrase(entry.description, width)
    text = without_comments(definitions.as_words(entry.body, entry.document))
    lines = [line for line in text.split("\n") if not line.startswith("#")]
    text = "\n".join(lines)
    opening = first_line(text, width)
    if opening.endswith((":", "：")):
        return phrase(_with_what_it_introduces(text), width) or opening
    if opening.startswith("|"):
        cells = [cell.strip() for cell in opening.split("|")]
        return f"A table of {', '.join(filter(None, cells))}"
    return opening or entry.title


def _with_what_it_introduces(text: str) -> str:
    """A text's first paragraph and, if that ends in a colon, the list or the block after it."""
    blocks = list(dropwhile(lambda block: block.kind not in ("paragraph", "item"), parse(text)))
    if not blocks:
        return ""
    lead_in, following = blocks[0].text, blocks[0].children[1:] or blocks[1:]
    if not is_caption(blocks[0]):
        return lead_in
    items = list(takewhile(lambda block: block.kind == "item", following))
    return f"{lead_in} " + "; ".join(map(_in_one_line, items or following[:1]))


def _in_one_line(block: Block) -> str:
    if block.kind == "table":
        return f"a table of {', '.join(filter(None, block.cells[0]))}"
    if block.kind == "code":
        first, _, more = block.text.strip().partition("\n")
        return f"`{first}`" + (" …" if more else "")
    return " ".join(each.text for each in walk([block]) if each.kind == "paragraph").rstrip(".。")


def _description_of(part: Entry) -> str:
    """A part's summary after its context, because a description is read without the text."""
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
