"""Update an index line that repeats the old description or rule of a reworded memo."""

import re
from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.index.pointers import HOOK_WIDTH
from memtriage.changes.index.statement import rule_of
from memtriage.files.document import Document
from memtriage.judge.reading.texts import index_pointer
from memtriage.markdown.plain import phrase, plain
from memtriage.memory.entry import Entry
from memtriage.memory.graph import Reference
from memtriage.secrets import MASK

_Edit = tuple[tuple[int, int], str]
_ROLE = r"\((?:original|copy)\)"
# The words must be a whole piece of the line: its label, a cell, or all on one side of its link.
_START = rf"(?:^\W*|^\s*\d+[.)] +|[\[|] *|[)\]][*_]* *(?:[—–:：-]+ *)?(?:{_ROLE} *)?)"
_END = rf"(?=[.。]?[*_]*\s*(?:$|[][|]|{_ROLE}))"


def restate(draft: Draft) -> None:
    edits: dict[Document, list[_Edit]] = defaultdict(list)
    for old in draft.reworded.values():
        document = None if old.is_part else draft.memory.document(draft.current_path(old.path))
        new = draft.memory.entries_of(document)[0] if document else None
        if new and (pointer := index_pointer(draft.memory, new)):
            edits[pointer.document] += _edits(pointer, _new_words(old, new))
    for index, spans in edits.items():
        if spans:
            draft.write(index.path, with_spans(index.text, sorted(spans)))


def _wordings(entry: Entry) -> list[str]:
    texts = rule_of(entry), phrase(entry.description, HOOK_WIDTH), entry.description
    return [" ".join(text.split()).rstrip(".。") for text in texts]


def _new_words(old: Entry, new: Entry) -> dict[str, str]:
    """What takes the place of each wording that the memo no longer has."""
    now = _wordings(new)
    return {
        normalize(form, before): plain(after) if "](" in after or "[[" in after else after
        for before, after in zip(_wordings(old), now, strict=True)
        if before and after and before not in now and MASK not in after
        for form in ("NFC", "NFD")
    }


def _edits(pointer: Reference, new_words: dict[str, str]) -> Iterator[_Edit]:
    index, link = pointer.document, pointer.link
    start, end = index.span(range(pointer.row, pointer.row + 1))
    line = index.text[start:end].rstrip()

    def escaped(words: str, offset: int) -> str:
        words = words.replace("|", r"\|") if line.lstrip().startswith("|") else words
        return re.sub(r"([][])", r"\\\1", words) if link.span[0] <= offset < link.span[1] else words

    # The label and the words after the link may be one sentence, which then becomes the label.
    rest = index.text[link.span[1] : start + len(line)]
    sentence = f"{link.label} {rest.lstrip(' —–:：-')}".rstrip(" .。")
    if sentence in new_words and index.text.startswith(f"[{link.label}](", link.span[0]):
        label = link.span[0] + 1
        yield (label, label + len(link.label)), escaped(new_words[sentence], label)
        yield (link.span[1], start + len(line)), ""
    elif new_words:
        olds = "|".join(map(re.escape, new_words))
        for match in re.finditer(rf"{_START}({olds}){_END}", line):
            first, last = start + match.start(1), start + match.end(1)
            if last <= link.target_span[0] or first >= link.target_span[1]:
                yield (first, last), escaped(new_words[match[1]], first)
