"""The title, description and pointer of a memo that is made from a part of another file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import definitions
from memtriage.changes.editing.differences import note_differences
from memtriage.changes.entries.memos import DESCRIPTION_WIDTH, without_comments
from memtriage.changes.index.pointers import HOOK_WIDTH, LABEL_WIDTH, pointer_line
from memtriage.files.document import Document
from memtriage.judge.reading.written import Name
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.context import is_caption
from memtriage.markdown.plain import both_ends, phrase, plain, slug, without_bullet
from memtriage.markdown.render import labelled

SHORT_LEAD_IN = 60  # characters; a longer paragraph says enough without the list below it
LEAST_ROOM = 30  # for a part's own words, however long its context is
SHORTEST_LABEL = 20
LONGEST_LABEL = 100


@dataclass(frozen=True)
class Names:
    stem: str
    title: str
    description: str
    hook: str

    def pointer(self, draft: Draft, path: Path) -> str:
        hook = Document(draft.places.index, self.hook)
        leads_on = "[[" in hook.text or any(draft.memory.graph.resolve(hook, k) for k in hook.links)
        text = without_links(hook.text) if leads_on else hook.text
        return pointer_line(self.title, path, text, hook.path)


@dataclass(frozen=True)
class Excerpt:
    """Some of a file's text, with the words of what stood above it."""

    source: Document
    text: str  # without its heading
    heading: str = ""
    labels: tuple[str, ...] = ()  # its context, the outermost first
    is_in_place: bool = False  # Its pointer will stand under the same headings.
    written: Name | None = None  # by a reader


def names_for(draft: Draft, excerpts: Sequence[Excerpt]) -> list[Names]:
    """Phrases from each text, after its context. No two get the same title or description."""
    names = [_written_names(draft, excerpt) or _names(excerpt) for excerpt in excerpts]
    titles = _numbered([each.title for each in names], LABEL_WIDTH)
    descriptions = _numbered([each.description for each in names], 2 * DESCRIPTION_WIDTH)
    hooks = Counter(each.hook for each in names)
    # A hook that several pointers share tells none of them apart.
    return [
        Names(each.stem, title, text, each.hook if hooks[each.hook] == 1 else "")
        for each, title, text in zip(names, titles, descriptions, strict=True)
    ]


def without_links(text: str) -> str:
    """Remove link marks, as a hook that names a file would count as a pointer to it."""
    return re.sub(r"[][]|\.md\b", "", text)


def _numbered(texts: list[str], width: int) -> list[str]:
    seen: Counter[str] = Counter()
    found = []
    for text in texts:
        seen[text] += 1
        number = f" ({seen[text]})"
        found.append(text if seen[text] == 1 else phrase(text, width - len(number)) + number)
    return found


def _written_names(draft: Draft, excerpt: Excerpt) -> Names | None:
    """The names that a reader wrote, or the user's edit of them."""
    if not excerpt.written:
        return None
    lines = draft.readers_lines
    name = Name(
        lines.use("Name", excerpt.written.title),
        lines.use("Description", excerpt.written.description),
    )
    title, description = map(without_links, name)
    edited = "" if name == excerpt.written else ", and you edited them"
    draft.note(f"The reader wrote a name and a description{edited}: “{title}”, “{description}”")
    source = "\n\n".join([*excerpt.labels, excerpt.heading, excerpt.text])
    note_differences(draft, excerpt.source, "", f"{title}\n\n{description}", source=source)
    return Names(slug(plain(title)), plain(title), description, description)


def _names(excerpt: Excerpt) -> Names:
    def words(text: str) -> str:
        return without_comments(excerpt.source.redact(definitions.as_words(text, excerpt.source)))

    labels, heading = [words(label) for label in excerpt.labels], words(excerpt.heading)
    inner, points = _opening(words(excerpt.text))
    points = points or [heading or "Notes"]
    if not heading:
        labels, inner = labels + inner, []
    above = [] if excerpt.is_in_place else labels
    own = heading or points[0]
    shown = _fitted(above, LABEL_WIDTH - min(len(plain(own)), LEAST_ROOM))
    title = _after(shown, [own.rstrip(":：")], LABEL_WIDTH)
    # What the title had no room for is said in the hook.
    unsaid = [label for label in above if plain(label) not in shown]
    hook = _after(_fitted([*unsaid, *inner], HOOK_WIDTH - LEAST_ROOM), points, HOOK_WIDTH)
    named = [both_ends(label, LONGEST_LABEL) for label in (*labels, heading, *inner) if label]
    description = _after(named, points, max(DESCRIPTION_WIDTH, _room_for(named) + 2 * LEAST_ROOM))
    stem = slug(plain(heading)) or "-".join(
        filter(None, [slug(shown[-1], 24) if shown else "", slug(plain(own), 40)])
    )
    return Names(stem, title, description, "" if title.endswith(hook) else hook)


def _opening(text: str) -> tuple[list[str], list[str]]:
    """The labels that a text opens with, and the points that stand under them."""
    rest = [block for block in parse(text) if block.kind not in ("comment", "ruler")]
    labels = []
    while len(rest) > 1 and _introduces(rest[0], rest[1]):
        labels.append(rest.pop(0).text)
    if rest and rest[0].kind == "item":
        items = takewhile(lambda block: block.kind == "item", rest)
        points = [_words_of(item) for item in items]
    elif rest and rest[0].kind == "table":
        # The first row only names the columns, and the second is the rule below it.
        rows = text.split("\n")[rest[0].rows.start + 2 : rest[0].rows.stop]
        cells = ([cell.strip() for cell in row.strip("| \r").split(" | ")] for row in rows)
        points = [labelled(", ".join(others), [first]) for first, *others in cells]
    else:
        prose = [block for block in rest[:2] if block.kind == "paragraph"]
        points = [_words_of(block) for block in (prose or rest)[:1]]
    return labels, [point for point in points if plain(point)]


def _introduces(block: Block, following: Block) -> bool:
    if block.kind != "paragraph":
        return block.kind == "heading"
    is_short = len(block.text) <= SHORT_LEAD_IN
    return is_short and (following.kind == "item" or is_caption(block))


def _words_of(block: Block) -> str:
    if block.kind == "code":
        return "`{}`".format(block.text.strip().partition("\n")[0].replace("`", ""))
    if not block.children:
        return block.text
    first, *others = map(_words_of, block.children)
    words = without_bullet(f"- {first}")
    return labelled("; ".join(others), [words]) if others and is_caption(block) else words


def _room_for(labels: list[str]) -> int:
    return len(labelled(".", labels)) - 1


def _fitted(labels: list[str], width: int) -> list[str]:
    """The longest labels are shortened first, and the outermost are left out last."""
    for each in range(width, SHORTEST_LABEL - 1, -2):
        if _room_for(short := [both_ends(label, each) for label in labels]) <= width:
            return short
    return _fitted(labels[1:], width)


def _after(labels: list[str], points: list[str], width: int) -> str:
    """The labels, and as many whole points as fit after them."""
    room = width - _room_for(labels)
    line = phrase(points[0], room)
    for point in points[1:]:
        longer = f"{line.rstrip('.。')}; {plain(point)}"
        if len(longer) + len("; …") > room:
            has_room = len(line) + len("; …") <= room and not line.endswith("…")
            line = f"{line.rstrip('.。')}; …" if has_room else line
            break
        line = longer
    return labelled(line, [label for label in labels if label != line])
