"""Group the pointers of MEMORY.md into topic sub-indexes until it fits."""

from dataclasses import dataclass, field
from pathlib import Path

from memtriage.memory import parts
from memtriage.memory.cutoff import cutoff
from memtriage.memory.document import Document
from memtriage.memory.outline import Section
from memtriage.memory.places import Area
from memtriage.plans import memos, pointers, splice
from memtriage.plans.draft import Draft
from memtriage.text.plain import clip, count, first_line, plain, slug
from memtriage.text.secrets import redact
from memtriage.text.topics import by_topic, keywords

LARGEST_TOPIC = 30
LINE_WIDTH = 300
HEADING = "Topics"


@dataclass
class Topic:
    name: str
    spans: list[range]  # rows of MEMORY.md that move into the sub-index
    titles: list[str]
    merged: list["Topic"] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(map(len, self.spans)) + sum(topic.size for topic in self.merged)


def group_pointers(draft: Draft, lines: int, units: int) -> None:
    index = draft.document(draft.places.index)
    waiting = sorted(_topics(draft), key=lambda topic: -topic.size)
    folded: list[Topic] = []

    def fits() -> bool:
        stand_ins = [
            _line(topic, index.path.with_name(f"{slug(topic.name)}-index.md"), index)
            for topic in folded
        ]
        cut = cutoff(Document(index.path, _index_text(draft, index, folded, stand_ins)))
        return cut.lines <= lines and cut.units <= units

    while waiting and not fits():
        folded.append(waiting.pop(0))
    while len(folded) > 1 and not fits():
        folded.sort(key=lambda topic: -topic.size)
        small, smallest = folded[-2:]
        members = [*(small.merged or [small]), *(smallest.merged or [smallest])]
        folded[-2:] = [Topic(clip(", ".join(t.name for t in members), 60), [], [], members)]
    if folded:
        paths = [_write_sub_index(draft, index, topic) for topic in folded]
        listed = [_line(topic, path, index) for topic, path in zip(folded, paths, strict=True)]
        hops = {path: route.hops for path, route in draft.original.graph.routes.items()}
        draft.write(index.path, _index_text(draft, index, folded, listed))
        _keep_within_two_hops(draft, hops, paths)
        draft.note(
            f"The pointers are grouped into {count(len(folded), 'sub-index', 'sub-indexes')}."
        )


def _topics(draft: Draft) -> list[Topic]:
    """The author's own headings where there are some; else, words that the lines share."""
    memory, index = draft.memory, draft.document(draft.places.index)
    titles: dict[int, str] = {}
    stay: set[int] = set()
    for link, path in memory.graph.targets(index):
        row, document = index.row_at(link.span[0]), memory.documents.get(path)
        if not document or memory.graph.is_sub_index(document):
            stay.add(row)  # What it leads to would be a hop further away.
        elif memory.area_of(path) is Area.MEMORY:
            titles.setdefault(row, memory.entries_of(document)[0].title)
    topics = []
    for section in memory.index_sections:
        rows = [] if parts.is_always(section) else sorted(memory.pointer_rows & set(section.rows))
        spans = pointers.pointer_spans(draft, index, rows)
        spans = [s for s in _outermost(spans) if not stay.intersection(s)]
        names = [
            titles.get(span.start) or first_line(redact(index.slice(span)), 40) for span in spans
        ]
        topics += _topics_of(index, section, spans, names) if spans else []
    return topics


def _outermost(spans: list[range]) -> list[range]:
    kept: list[range] = []
    for span in spans:
        if not kept or span.start >= kept[-1].stop:
            kept.append(span)
    return kept


def _topics_of(
    index: Document, section: Section, spans: list[range], titles: list[str]
) -> list[Topic]:
    heading = plain(redact(section.title)) if section.heading and section.heading.level > 1 else ""
    is_table = index.lines[spans[0].start].startswith("|")
    if is_table:
        spans = [range(spans[0].start - 2, spans[0].start), *spans]
    if is_table or (heading and len(spans) <= LARGEST_TOPIC):
        return [Topic(heading or "Memos", spans, titles)]
    topics = []
    for word, members in by_topic(titles, max(LARGEST_TOPIC, len(spans) // 5)).items():
        for start in range(0, len(members), LARGEST_TOPIC) if not word else (0,):
            chunk = members[start : start + LARGEST_TOPIC] if not word else members
            name = ": ".join(filter(None, (heading, word))) or "More memos"
            topics.append(Topic(name, [spans[n] for n in chunk], [titles[n] for n in chunk]))
    return topics


def _line(topic: Topic, path: Path, index: Document) -> str:
    """It is all that the agent knows of these memos, so it says when to open the file."""
    titles = [title for member in topic.merged or [topic] for title in member.titles]
    line = f"{pointers.pointer_line(topic.name, path, '', index.path)} — open for: "
    listed = "; ".join(titles)
    if len(line) + len(listed) > LINE_WIDTH:
        listed = ", ".join(keywords(titles, 40)) or listed
    return clip(line + listed.translate(str.maketrans("", "", "[]")).replace(".md", ""), LINE_WIDTH)


def _index_text(draft: Draft, index: Document, folded: list[Topic], lines: list[str]) -> str:
    gone = {
        row for t in folded for member in t.merged or [t] for span in member.spans for row in span
    }
    stripped = cutoff(index).stripped_rows
    for section in draft.memory.index_sections if folded else ():
        body = section.rows[len(section.heading.rows) :] if section.heading else section.rows
        rest = [r for r in body if r not in gone | stripped and index.lines[r].strip("-*_ \r\n")]
        if section.heading and section.heading.level > 1 and gone.intersection(body) and not rest:
            gone |= set(section.rows) - stripped
    text = splice.with_spans(index.text, [(index.span(range(row, row + 1)), "") for row in gone])
    if not folded:
        return text
    left = Document(index.path, text.rstrip() + index.newline if text.strip() else "")
    heading = f"## {HEADING}\n\n" if "\n##" in f"\n{text}" else ""
    return splice.appended(left, heading + "\n".join(lines))


def _write_sub_index(draft: Draft, index: Document, topic: Topic) -> Path:
    path = draft.free_path(draft.places.memory, f"{slug(topic.name) or 'topic'}-index")
    lists = [
        f"{'##' if topic.merged else '#'} {member.name}\n\n"
        + "".join(index.slice(span).rstrip("\r\n") + "\n" for span in member.spans)
        for member in topic.merged or [topic]
    ]
    metadata = {"type": "reference", "role": "sub-index", "topic": topic.name}
    body = "\n".join(lists).replace("\r\n", "\n")
    text = memos.memo_text(path.stem, f"Pointers to memos: {topic.name}", body, metadata)
    draft.write(path, text, mode_from=index.path)
    return path


def _keep_within_two_hops(draft: Draft, before: dict[Path, int], sub_indexes: list[Path]) -> None:
    """A memo that was reached through another is now a hop further, so it gets its own pointer."""
    memory = draft.memory
    routes, added = memory.graph.routes, dict[Path, list[str]]()
    for path in memory.graph.memos:
        if path in before and path in routes and routes[path].hops > 2:
            holder = path
            while routes[holder].hops > 1 and routes[holder].last.document is not memory.index:
                holder = routes[holder].last.document.path
            entry = memory.entries_of(memory.documents[path])[0]
            home = holder if holder in sub_indexes else sub_indexes[-1]
            added.setdefault(home, []).append(memos.pointer_to(draft, entry, path))
    for home, lines in added.items():
        draft.write(home, splice.appended(draft.document(home), "\n".join(lines)))
