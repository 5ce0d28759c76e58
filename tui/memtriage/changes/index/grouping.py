"""Group the pointers of MEMORY.md into topic sub-indexes until it fits."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil
from pathlib import Path

from memtriage.base.display import count
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, splice
from memtriage.changes.entries import memos
from memtriage.changes.entries.naming import without_links
from memtriage.changes.index import pointers
from memtriage.changes.index.items import OPEN_FOR, Item, items_of
from memtriage.claude.cutoff import cutoff
from memtriage.files.document import Document
from memtriage.judge.topics import SMALLEST_TOPIC, digest, named_groups, subject, subjects_of
from memtriage.markdown.plain import both_ends, clip, plain, slug
from memtriage.markdown.render import labelled
from memtriage.secrets import redact

LARGEST_TOPIC = 30
LISTING_WIDTH = 260
NAME_WIDTH = 60
HEADING = "Topics"
_NO_TOPIC = (HEADING, carry.OTHER_HEADING, carry.FLAT_HEADING)


@dataclass(eq=False)
class Topic:
    names: list[str]
    items: list[Item]

    @cached_property
    def size(self) -> int:
        return sum(len(item.titles) for item in self.items)

    @cached_property
    def name(self) -> str:
        names = list(dict.fromkeys(filter(None, self.names))) or ["More memos"]
        return clip("; ".join(names if len(names) == 1 else map(subject, names)), NAME_WIDTH)

    @property
    def stem(self) -> str:
        return f"{slug(self.name, 32) or 'topic'}-index"

    @cached_property
    def listing(self) -> str:
        """The words after the link, which tell the agent when to open the sub-index."""
        titles = [(self._unsaid(item), title) for item in self.items for title in item.titles]
        return without_links(digest(titles, LISTING_WIDTH))

    def _unsaid(self, item: Item) -> str:
        """What the topic's name does not say of an item's context."""
        labels = [both_ends(label, NAME_WIDTH) for label in item.labels if label != HEADING]
        return labelled("", [label for label in labels if label not in self.name])

    def line(self, path: Path, index: Document) -> str:
        return pointers.pointer_line(self.name, path, "", index.path) + OPEN_FOR + self.listing


def group_pointers(draft: Draft, lines: int, units: int) -> None:
    index, items = draft.document(draft.places.index), items_of(draft)

    def surplus(folded: list[Topic]) -> int:
        """About how many lines are still too many."""
        # Room for a number, should the name be taken.
        listed = [t.line(index.path.with_name(f"{t.stem}-999.md"), index) for t in folded]
        cut = cutoff(Document(index.path, _index_text(index, items, folded, listed)))
        return max(cut.lines - lines, ceil((cut.units - units) / (2 * LISTING_WIDTH)), 0)

    movable = [item for item in items if not item.stays]
    shallow = [item for item in movable if not item.is_deep]
    # Sub-indexes are left alone while that will do.
    is_enough = shallow and not surplus([Topic([], shallow)])
    topics = _topics(shallow if is_enough else movable, draft.memory.secrets.values)
    topics.sort(key=lambda topic: -topic.size)
    needed = bisect_left(range(len(topics)), True, key=lambda n: not surplus(topics[:n]))
    folded = sorted(topics[:needed], key=lambda topic: topic.items[0].rows[0])
    while len(folded) > 1 and (merges := surplus(folded)):
        for _ in range(min(merges, len(folded) - 1)):
            _merge_smallest_neighbours(folded)
    if not folded or (len(movable) == 1 and movable[0].is_deep):
        return
    paths = [_write_sub_index(draft, index, topic) for topic in folded]
    listed = [topic.line(path, index) for topic, path in zip(folded, paths, strict=True)]
    draft.write(index.path, _index_text(index, items, folded, listed))
    _keep_within_two_hops(draft, paths)
    grouped = count(sum(topic.size for topic in folded), "pointer")
    draft.note(f"It groups {grouped} into {count(len(folded), 'sub-index', 'sub-indexes')}.")


def _merge_smallest_neighbours(topics: list[Topic]) -> None:
    at = min(range(len(topics) - 1), key=lambda n: topics[n].size + topics[n + 1].size)
    first, second = topics[at : at + 2]
    topics[at : at + 2] = [Topic(first.names + second.names, first.items + second.items)]


def _topics(items: list[Item], secrets: frozenset[str]) -> list[Topic]:
    """The author's own headings where there are some; else, words that the lines share."""
    topics = [
        Topic([plain(i.own.redact(i.own.meta.get("topic", "")))], [i]) for i in items if i.own
    ]
    loose: list[Item] = []
    for name, members in _under_headings([item for item in items if not item.own], 0):
        name = redact(name, secrets)
        if not name or len(members) < SMALLEST_TOPIC:
            loose += members
        elif len(members) <= LARGEST_TOPIC:
            topics.append(Topic([name], members))
        else:
            topics += _by_words(name, members)
    return topics + _by_words("", loose)


def _under_headings(items: list[Item], depth: int) -> list[tuple[str, list[Item]]]:
    found = []
    for headings, run in groupby(items, key=lambda item: item.headings[: depth + 1]):
        members = list(run)
        if len(members) > LARGEST_TOPIC and len(headings) > depth:
            found += _under_headings(members, depth + 1)
        else:
            name = plain(redact(headings[-1].text)) if headings else ""
            found.append(("" if name in _NO_TOPIC else name, members))
    return found


def _by_words(heading: str, items: list[Item]) -> list[Topic]:
    short = subjects_of([title for item in items for title in item.titles])
    subjects = ["; ".join(short[title] for title in item.titles) for item in items]
    return [
        Topic([": ".join(filter(None, (heading, name)))], [items[n] for n in members])
        for name, members in named_groups(subjects, LARGEST_TOPIC)
    ]


def _index_text(index: Document, items: list[Item], folded: list[Topic], lines: list[str]) -> str:
    if not folded:
        return index.text
    leaving = {item for topic in folded for item in topic.items}
    gone = {row for item in leaving for row in (*item.rows, *item.frame)}
    gone -= {row for item in items if item not in leaving for row in item.frame}
    remaining: list[str] = []
    follows_gap = False
    for row in range(len(index.lines)):
        line = index.slice(range(row, row + 1))
        if row in gone:
            follows_gap = True
        elif not follows_gap or line.strip("-*_ \t\r\n"):
            remaining.append(line)
            follows_gap = False
        elif not line.strip() and remaining and remaining[-1].strip():
            remaining.append(line)
    headings = [line.strip() for line in remaining if line.startswith("##")]
    body = "".join(remaining).rstrip()
    bom = "\ufeff" if index.text.startswith("\ufeff") else ""
    left = Document(index.path, bom + body + index.newline if body else bom)
    if headings[-1:] == [f"## {HEADING}"]:
        return splice.with_lines(left, len(left.lines), "\n".join(lines))
    heading = f"## {HEADING}\n\n" if headings else ""
    text = splice.appended(left, heading + "\n".join(lines))
    return text if body else text.replace("\n", index.newline)


def _write_sub_index(draft: Draft, index: Document, topic: Topic) -> Path:
    """The lines as they stood, under the headings that they stood under."""
    earlier = [item.own for item in topic.items if item.own]
    rows = {row for item in topic.items if not item.own for row in (*item.rows, *item.frame)}
    lines = _lines_at(index, rows)
    title = carry.context_of(index, min(rows)).headings[:1] if rows else ()
    if title and title[0].level == 1 and title[0].rows.start not in rows:
        lines[:0] = [f"# {title[0].text}", ""]
    elif lines and not lines[0].startswith("#"):
        # The topic's name may quote one pointer, and must not stand over the others.
        lines[:0] = [f"# {carry.FLAT_HEADING}", ""]
    texts = []
    for item in topic.items:
        if item.own:  # Its pointer is written anew, but what stood around that is the user's.
            above, below = (_lines_at(index, r) for r in (item.frame - rows, set(item.rows[1:])))
            rows |= item.frame
            texts += [
                "\n".join(above),
                item.own.text[item.own.body_start :].strip(),
                "\n".join(below),
            ]
    body = "\n\n".join(filter(None, [*texts, "\n".join(lines)])).replace("\r\n", "\n")
    path = earlier[0].path if earlier else draft.free_path(draft.places.memory, topic.stem)
    draft.write_all({each.path: None for each in earlier[1:]})
    text = memos.sub_index_text(path, topic.name, body)
    draft.write(path, text, mode_from=None if earlier else index.path)
    return path


def _lines_at(index: Document, rows: set[int]) -> list[str]:
    ours = (f"## {HEADING}", f"## {carry.OTHER_HEADING}")
    lines: list[str] = []
    for row in sorted(rows):
        line = index.slice(range(row, row + 1)).rstrip("\r\n")
        if line in ours:
            continue
        is_set_off = line.startswith("#") or not index.lines[row - 1].strip()
        continues = lines and line[:1] == lines[-1][:1] and row - 1 not in rows
        if lines and lines[-1] and row - 1 not in rows and (is_set_off or not continues):
            lines.append("")
        lines.append(line)
    return lines


def _keep_within_two_hops(draft: Draft, sub_indexes: list[Path]) -> None:
    """A memo that was reached through another is now a hop further, so it gets its own pointer."""
    memory = draft.memory
    routes, added = memory.graph.routes, dict[Path, list[str]]()
    for path in memory.graph.memos:
        if path in routes and routes[path].hops > 2:
            holder = path
            while routes[holder].last.document is not memory.index:
                holder = routes[holder].last.document.path
            entry = memory.entries_of(memory.documents[path])[0]
            home = holder if holder in sub_indexes else sub_indexes[-1]
            added.setdefault(home, []).append(memos.pointer_to(draft, entry, path))
    for home, lines in added.items():
        draft.write(home, splice.appended(draft.document(home), "\n".join(lines)))
