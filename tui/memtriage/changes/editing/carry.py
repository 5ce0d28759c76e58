"""The headings, lead-ins and scope that an entry takes along when it leaves its file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from memtriage.base.caching import per_document
from memtriage.changes.draft import Draft
from memtriage.changes.editing import definitions, relink
from memtriage.claude.instructions import INSTRUCTION_NAMES, folder_governed_by
from memtriage.claude.places import BANK_FILES
from memtriage.files.document import Document
from memtriage.files.sections import enclosures, headings, sections, without_last_edges
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.code import closing_line
from memtriage.markdown.context import Context, is_caption
from memtriage.markdown.plain import plain, slug
from memtriage.markdown.render import labelled, scope_sentence, with_context
from memtriage.memory.entry import Entry
from memtriage.memory.parts import CAPTION_WIDTH

ALWAYS_HEADING = "Always"
OTHER_HEADING = "Other memos"
FLAT_HEADING = "Memos"  # ends "## Always" in an index that has no topics


def context_of(document: Document, row: int) -> Context:
    """A row's context, without the headings that only name its file or its tier.

    Its lead-ins include the <summary> above it, and the captions that announce its subsections.
    """
    context = document.context_at(row)
    own = (ALWAYS_HEADING, OTHER_HEADING, FLAT_HEADING) if document.path.stem == "MEMORY" else ()
    meaningful = [
        heading
        for heading in context.headings
        if heading.text not in own
        and not (heading.level == 1 and _names_the_file(document, heading.text))
    ]
    captions = filter(is_caption, _introductions_of(document, meaningful, row))
    summaries = (
        Block("paragraph", each.opening[-1:], f"{each.summary.rstrip(':：')}:")
        for each in enclosures(document)
        if each.summary and row in each.rows[len(each.opening) :]
    )
    lead_ins = (*captions, *summaries, *context.lead_ins)
    return context._replace(headings=tuple(meaningful), lead_ins=lead_ins)


def context_to_copy(document: Document, row: int) -> Context:
    """As `context_of`, with the introductions that would be too long for a title or a pointer."""
    context = context_of(document, row)
    more = [b for b in _introductions_of(document, context.headings, row) if not is_caption(b)]
    return context._replace(lead_ins=(*more, *context.lead_ins))


def _introductions_of(document: Document, above: Sequence[Block], row: int) -> list[Block]:
    found = filter(None, map(introductions(document).get, above))
    return [block for block in found if block.rows.stop <= row]


@per_document
def introductions(document: Document) -> dict[Block, Block]:
    """By heading: the paragraph before its subsections, if that may hold for all of them."""
    found = {}
    for section, following in pairwise(sections(document, 6)):
        heading, blocks = section.heading, without_last_edges(document, section.blocks)
        is_parent = heading and following.heading and following.heading.level > heading.level
        if heading and is_parent and blocks and blocks[-1].kind == "paragraph":
            is_all = len(blocks) == 1 and heading.level > 1 and len(blocks[0].text) <= CAPTION_WIDTH
            if is_all or is_caption(blocks[-1]):
                found[heading] = blocks[-1]
    return found


def _names_the_file(document: Document, title: str) -> bool:
    """Whether a title is only a name. One such as "# Never do these" is context instead."""
    path, words = document.path, slug(title, len(title))
    first, *others = headings(document)
    is_over_all = first.text == title and bool(others) and all(h.level > 1 for h in others)
    if f"{path.stem}.md" in INSTRUCTION_NAMES:
        project = folder_governed_by(path)
        names = [slug(name, len(name)) for name in (path.name, path.stem, project.name)]
        is_only_names = set(words.split("-")) <= set("-".join(names).split("-"))
        return is_only_names or (is_over_all and any(f"-{name}-" in f"-{words}-" for name in names))
    if path.stem != "MEMORY" and path.stem not in BANK_FILES:
        return False
    return is_over_all or (first.text == title and path.stem.lower() in words.replace("-", ""))


def in_context(draft: Draft, entry: Entry) -> str:
    """An entry's source below its context, with the definitions that either uses."""
    if not entry.is_part:
        return entry.source
    text = at_margin(definitions.standing_alone(draft, entry).replace("\r\n", "\n"), entry)
    context = context_to_copy(entry.document, entry.line - 1)
    text = with_context(text.rstrip("\n") + "\n", context)
    return definitions.completed(text + closing_line(text), entry.document)


def at_margin(text: str, entry: Entry) -> str:
    """An entry's text without the indentation that it has as a nested item."""
    margin = len(text) - len(text.lstrip(" \t"))
    is_code = margin >= 4 and not entry.context.parents
    return text if is_code else re.sub(rf"(?m)^[ \t]{{0,{margin}}}", "", text)


def labels_of(entry: Entry) -> list[str]:
    """The context of a part in words, each label on one line and without secrets."""
    if not entry.is_part:
        return []
    document = entry.document
    labels = context_of(document, entry.line - 1).labels
    return [document.redact(definitions.as_words(label, document)).strip() for label in labels]


def caption_of(entry: Entry, body: str) -> str:
    """The description, where nothing else says what a memo's opening list, table or code is."""
    description = "" if entry.is_part else entry.meta.get("description", "")
    blocks = parse(body) if description else ()
    if not blocks or blocks[0].kind not in ("item", "table", "code"):
        return ""
    return " ".join(entry.document.redact(description).split()).rstrip(".。:：")


def title_of(entry: Entry) -> str:
    """A title that does not say the opposite of the entry once it stands alone."""
    return labelled(*title_and_labels(entry))


def title_and_labels(entry: Entry) -> tuple[str, list[str]]:
    title = definitions.as_words(entry.title, entry.document)
    return title, [label for label in map(plain, labels_of(entry)) if label != title]


def with_scope(text: str, entry: Entry) -> str:
    """Text that opens by saying which files its rule is for, if it is not for all."""
    return "\n\n".join(filter(None, [scope_sentence(entry.context.paths), text]))


def without_scope(text: str, entry: Entry) -> str:
    sentence = scope_sentence(entry.context.paths)
    return text.lstrip("\r\n").removeprefix(sentence).lstrip("\r\n") if sentence else text


def carried(draft: Draft, part: Entry, home: Path) -> str:
    """A part below its context, as it must read in another file."""
    return relink.rebased_part(draft, in_context(draft, part), part.path, home)
