"""Keep links working when a file, or the text that holds them, moves."""

import os
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote, unquote

from memtriage.changes.draft import Draft
from memtriage.changes.editing import definitions
from memtriage.changes.editing.splice import Replacement, with_spans
from memtriage.claude.places import Places, inside
from memtriage.files.document import Document
from memtriage.files.sections import headings
from memtriage.markdown.links import Link, Style, html_links
from memtriage.markdown.plain import slug
from memtriage.memory.entry import Entry
from memtriage.memory.graph import Reference


def relative(target: Path, holder: Path) -> str:
    if target.drive != holder.drive:  # No relative path leads to another drive on Windows.
        return target.as_posix()
    return os.path.relpath(target, holder.parent).replace(os.sep, "/")


def href(target: Path, holder: Path) -> str:
    return re.sub(r"[\s()#%<>\":]", lambda match: quote(match[0]), relative(target, holder))


def _travel_together(places: Places, one: Path, other: Path) -> bool:
    """Whether a relative link between two files holds on any machine."""
    roots = (places.memory, places.project)
    return any(root and inside(one, root) and inside(other, root) for root in roots)


def _is_named_from_the_top(places: Places, link: Link, holder: Path, target: Path) -> bool:
    """Whether to write a bare name relative to the memory folder, which avoids a leading ../."""
    is_bare = link.style is Style.NAME and not link.target.startswith(("./", "../"))
    if not is_bare or not inside(holder, places.memory) or inside(target, holder.parent):
        return False
    return not (holder.parent / relative(target, places.index)).exists()


def _aimed(places: Places, link: Link, holder: Path, target: Path) -> Replacement:
    """The edit that makes a link in `holder` lead to `target`, or name it if no link can."""
    if link.style is not Style.WIKI and _travel_together(places, holder, target):
        aim = href if link.style is Style.MARKDOWN else relative
        if _is_named_from_the_top(places, link, holder, target):
            holder = places.index
        slash = "/" if link.target.endswith("/") else ""
        return link.target_span, aim(target, holder) + slash
    if places.is_shared(holder) and not places.is_shared(target):
        return link.span, link.words  # The team cannot follow it.
    name = f"`{places.name_of(target)}`"
    return link.span, f"{link.label} ({name})" if link.label else name


def rebased(draft: Draft, document: Document, span: tuple[int, int], home: Path) -> str:
    """Some of a file's text as it must read in another file."""
    places, edits = draft.places, []
    leaves_memory = inside(document.path, places.memory) and not inside(home, places.memory)
    for link in _all_links(document) if document.path.parent != home.parent else ():
        if link.in_code or not span[0] <= link.span[0] < span[1] or link.target[0] in "/~":
            continue
        target = draft.memory.graph.resolve(document, link)
        if target == document.path and span == (0, len(document.text)):
            target = home
        if link.style is Style.MARKDOWN:
            target = target or Path(os.path.normpath(document.path.parent / link.target))
            edits.append(_aimed(places, link, home, target))
        elif link.style is Style.WIKI:
            if target and leaves_memory:
                edits.append(_aimed(places, link, home, target))
        elif target and places.is_shared(home) and not places.is_shared(target):
            continue  # The team cannot follow this name from anywhere, so it stays as written.
        elif target and draft.memory.graph.resolve(Document(home, ""), link) != target:
            edits.append(_aimed(places, link, home, target))
    for link in html_links(document.text) if document.path.parent != home.parent else ():
        target = Path(os.path.normpath(document.path.parent / link.target))
        is_relative = link.target[0] not in "/~"
        if span[0] <= link.span[0] and is_relative and _travel_together(places, home, target):
            edits.append(_aimed(places, link, home, target))
    edits = [e for e in definitions.with_uses(document, edits, span[0]) if e[0][0] < span[1]]
    return with_spans(document.text[: span[1]], edits)[span[0] :]


def _all_links(document: Document) -> list[Link]:
    """A file's links, and its reference definitions in use that lead to other kinds of file."""
    labels = definitions.labels_of(document)
    used = {use.label for use in labels.uses}
    more = [d.link for d in labels.definitions.values() if d.link and d.label in used]
    return more + [
        link
        for link in document.links
        if not any(other.span[0] <= link.span[0] < other.span[1] for other in more)
    ]


def rebased_part(draft: Draft, text: str, source: Path, home: Path) -> str:
    """Text that was taken out of `source`, with its links as they must read in `home`."""
    # The blank line keeps a leading --- from being YAML, and the part from being the whole file.
    alone = Document(source, "\n" + text)
    return rebased(draft, alone, (1, len(alone.text)), home)


def references(draft: Draft, entry: Entry) -> list[Reference]:
    """The links to an entry. Those to a part name one of its headings after a #."""
    found = draft.memory.graph.references_to(entry.path)
    if not entry.rows or not found:
        return found
    # Of two headings with one name, a link means the first.
    rows = {slug(each.text): each.rows.start for each in reversed(headings(entry.document))}
    anchors = {slug(entry.label), *(name for name, row in rows.items() if row in entry.rows)} - {""}
    return [r for r in found if slug(unquote(_anchor(r))) in anchors]


def _anchor(reference: Reference) -> str:
    link = reference.link
    match = re.match(
        r"#[^\s)>`\]|\\]*", reference.document.text[link.target_span[1] : link.span[1]]
    )
    return match[0] if match else ""


def repoint(draft: Draft, found: list[Reference], target: Path | None) -> None:
    """Aim links at a new file or, with None, leave only their words."""
    _repoint_each(draft, [(reference, target) for reference in found])


def repoint_headings(draft: Draft, source: Path, homes: dict[str, Path]) -> None:
    """Aim the links to a file's headings, given by their slugs, at the files that they went to."""
    found = draft.memory.graph.references_to(source)
    aims = [(reference, homes.get(slug(unquote(_anchor(reference))))) for reference in found]
    _repoint_each(draft, [(reference, home) for reference, home in aims if home])


def _repoint_each(draft: Draft, aims: list[tuple[Reference, Path | None]]) -> None:
    places = draft.places
    edits: dict[Document, list[Replacement]] = defaultdict(list)
    for (document, link), target in aims:
        if link.in_code or draft.memory.documents.get(document.path) is not document:
            continue
        if not target or (places.is_shared(document.path) and not places.is_shared(target)):
            if link.style is not Style.NAME:
                edits[document].append((link.span, link.words))
        elif draft.memory.graph.resolve(document, link) == target:
            continue
        elif link.style is Style.WIKI and inside(target, places.memory) and target != places.index:
            edits[document].append((link.target_span, target.stem))
        else:
            edits[document].append(_aimed(places, link, document.path, target))
    draft.write_all(
        {d.path: with_spans(d.text, definitions.with_uses(d, spans)) for d, spans in edits.items()}
    )


def move_file(draft: Draft, source: Path, target: Path) -> None:
    """Rename a file, with the links in it and those to it."""
    document = draft.document(source)
    found = draft.memory.graph.references_to(source)
    text = rebased(draft, document, (0, len(document.text)), target)
    draft.rename(source, target)
    draft.write(target, text)
    repoint(draft, found, target)


def note_referrers(draft: Draft, entry: Entry) -> None:
    """Name the texts that rely on an entry. Its pointers do not count, as they leave with it."""
    names = dict.fromkeys(
        f"{draft.places.name_of(reference.document.path)}:{reference.row + 1}"
        for reference in references(draft, entry)
        if entry.is_part or not draft.memory.graph.is_sub_index(reference.document)
    )
    if names:
        draft.note(f"{entry.id} is referred to by {', '.join(names)}.")
