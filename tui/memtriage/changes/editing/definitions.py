"""Keep reference links and footnotes whole when the text that uses them moves."""

import re
from collections.abc import Iterable
from itertools import count

from memtriage.base.caching import per_document
from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import Replacement, with_spans
from memtriage.files.document import Document
from memtriage.markdown.references import Definition, Labels, Span
from memtriage.memory.entry import Entry


@per_document
def labels_of(document: Document) -> Labels:
    return Labels(document.text)


def standing_alone(draft: Draft, entry: Entry) -> str:
    """An entry's source, with the definitions that it uses and without those of other parts."""
    labels = labels_of(entry.document)
    if not entry.rows or not labels.definitions:
        return entry.source
    span = entry.document.span(entry.rows)
    inner = labels.within(span)
    original = draft.original.documents.get(entry.path, entry.document)
    in_use = labels.used_by_prose() | labels_of(original).used_by_prose()
    theirs = [each.span for each in inner if each.label in in_use]
    needed = labels.used(
        use.span
        for use in labels.uses
        if span[0] <= use.span[0] < span[1] and not any(a <= use.span[0] < b for a, b in theirs)
    )
    foreign = [each for each in inner if each.label in in_use - needed]
    own = with_spans(labels.text[: span[1]], _removals(labels.text, foreign, span[0]))[span[0] :]
    outer = [d for d in labels.definitions.values() if d.label in needed and d not in inner]
    return f"{own.rstrip()}\n\n{_written(labels, outer)}" if outer else own


def completed(text: str, source: Document, newline: str = "\n") -> str:
    """Some of a file's text, followed by the definitions that it uses and lacks."""
    known = labels_of(source)
    if not known.definitions:
        return text
    own = Labels(text).definitions
    lacking = [each for each in known.definitions.values() if each.label not in own]
    used = Labels(f"{text}\n\n{_written(known, lacking)}").used_by_prose()
    needed = [each for each in lacking if each.label in used]
    added = re.sub(r"\r?\n", newline, f"\n\n{_written(known, needed)}")
    return text.rstrip() + added if needed else text


def without_any(text: str) -> str:
    """The text with none of its definitions."""
    return with_spans(text, _removals(text, Labels(text).definitions.values()))


def left_behind(document: Document, rows: range) -> str:
    """The definitions in these rows that the rest of the file uses."""
    labels, span = labels_of(document), document.span(rows)
    needed = labels.used_by_prose(outside=span)
    return _written(labels, [each for each in labels.within(span) if each.label in needed])


def without_unused(before: Document, now: Document) -> str:
    """The text without the definitions whose last use has left it."""
    labels = labels_of(now)
    spent = labels_of(before).used_by_prose() - labels.used_by_prose()
    gone = [each for each in labels.definitions.values() if each.label in spent]
    return with_spans(now.text, _removals(now.text, gone))


def fitted(text: str, home: Document) -> str:
    """A text with other labels for those that mean something else in the file that it joins."""
    ours, theirs = Labels(text), labels_of(home)
    taken = {*ours.definitions, *theirs.definitions}
    edits: list[Replacement] = []
    repeated = []
    for label, definition in ours.definitions.items():
        if not (rival := theirs.definitions.get(label)):
            continue
        is_note = label.startswith("^")
        if not is_note and _meaning(ours, definition) == _meaning(theirs, rival):
            repeated.append(definition)
            continue
        stem = "^" if is_note and label[1:].isdigit() else f"{label}-"
        new = next(name for number in count(2) if (name := f"{stem}{number}") not in taken)
        taken.add(new)
        edits.append((definition.label_span, new))
        for use in (use for use in ours.uses if use.label == label):
            start, end = use.span
            last = text.rfind("[", start, end)
            is_own_label = use.words and "]" not in text[start:last]  # [docs] becomes [docs][new]
            edits.append(((end if is_own_label else last, end), f"[{new}]"))
    return with_spans(text, edits + _removals(text, repeated))


def with_uses(document: Document, edits: list[Replacement], start: int = 0) -> list[Replacement]:
    """Where an edit turns a definition into words, its uses become words instead, and it goes.

    Nothing before `start` is touched.
    """
    labels = labels_of(document)
    linked = {d.link.span[0]: (d, d.link) for d in labels.definitions.values() if d.link}
    other_edits = [edit for edit in edits if edit[0][0] not in linked]
    gone = []
    for (at, _), words in edits:
        if at in linked:
            definition, link = linked[at]
            gone.append(definition)
            more = words.removeprefix(link.label) if words.startswith(link.label) else ""
            uses = (u for u in labels.uses if u.label == definition.label and u.span[0] >= start)
            other_edits += [(use.span, use.words + more) for use in uses]
    return other_edits + _removals(document.text, gone, start)


def as_words(text: str, source: Document) -> str:
    """Some of a file's text, for a place that has none of its definitions."""
    known = labels_of(source)
    if not known.definitions:
        return text
    labels = Labels(text + "\n\n" + "".join(f"[{label}]: x\n" for label in known.definitions))
    edits = [(use.span, use.words) for use in labels.uses]
    edits += [(each.span, "") for each in labels.within((0, len(text)))]
    return with_spans(text, [edit for edit in edits if edit[0][0] < len(text)])


def only_defines(text: str) -> bool:
    spans = [(each.span, "") for each in Labels(text).definitions.values()]
    return not with_spans(text, spans).strip()


def _meaning(labels: Labels, definition: Definition) -> list[str]:
    return labels.text[definition.label_span[1] + len("]:") : definition.span[1]].split()


def _written(labels: Labels, definitions: list[Definition]) -> str:
    return "".join(labels.text[slice(*each.span)].rstrip("\r\n") + "\n" for each in definitions)


def _removals(text: str, definitions: Iterable[Definition], floor: int = 0) -> list[Replacement]:
    """Edits that delete definitions, and a blank line above that would be doubled or last."""
    runs: list[Span] = []
    for start, end in sorted(each.span for each in definitions):
        if runs and not text[runs[-1][1] : start].strip():
            start = runs.pop()[0]
        runs.append((start, end))
    edits = []
    for start, end in runs:
        above = re.search(r"(?<=\n)\r?\n\Z", text[max(start - 3, 0) : start])
        is_last = not text[end:].partition("\n")[0].strip()
        edits.append(((max(start - len(above[0]), floor) if above and is_last else start, end), ""))
    return edits
