"""Write the text that a reader proposed for an entry, its description or its index line."""

import re
from difflib import SequenceMatcher
from unicodedata import normalize

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import splice
from memtriage.changes.editing.differences import note_differences
from memtriage.changes.entries.edit import propose
from memtriage.changes.entries.reword import typed
from memtriage.changes.merging.entries import boundary_after
from memtriage.files.document import Document
from memtriage.judge.reading.passages import fault_of, fault_of_line
from memtriage.judge.reading.texts import index_line, index_pointer
from memtriage.markdown import frontmatter
from memtriage.memory.entry import Entry, Tier
from memtriage.secrets import MASK

# What closes the link's emphasis or brackets, its role mark, and the separator before the words.
_AFTER_LINK = re.compile(r"(?P<end>[*_)]*(?: *\((?:original|copy)\))?)(?P<gap> *[—–:：|-]+ *)?")
_ROLE_MARK = re.compile(r" *\((?:original|copy)\) *$")
_BULLET = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?")


def rewrite(draft: Draft, intent: intents.Rewrite) -> str:
    entry = draft.memory.entry(intent.id)
    write_new_text(draft, intent, entry, intent.text, replaced=[entry])
    if entry.tier is Tier.INDEX and not entry.is_part:
        draft.note('Check that its line under "## Always" still holds.')
    return f"Rewrite {entry.id}"


def write_new_text(
    draft: Draft,
    intent: intents.Editable,
    entry: Entry,
    new: intents.NewText,
    replaced: list[Entry],
) -> Entry:
    """Write `new`, or the user's edit of it, in place of the entry, and return what it became."""
    if (entry.body, entry.description) != (new.old_body, new.old_description):
        raise Refusal(f"{entry.id} has changed since the reader wrote this.")
    fault = fault_of(entry, new.body) or fault_of_line(new.description)
    if fault:
        raise Refusal(f"The reader's text is not used, because {fault}.")
    source = _with_body(entry, new.body)
    if new.description and entry.description:
        _refuse_replacing_secret(entry.description)
        source = frontmatter.with_keys(source, {"description": new.description})
    result = propose(draft, intent, source)
    if result.count(MASK) > entry.source.count(MASK):
        raise Refusal("The text has a mask in place of a secret.")
    document = entry.document
    rows = entry.rows or range(len(document.lines))
    if entry.is_part:
        result += boundary_after(entry, result)
    changed = Document(entry.path, _with_changed_lines(document, rows, result))
    draft.write(entry.path, changed.text)
    draft.reworded.setdefault(entry.path, entry)
    now = draft.document(entry.path)
    grown = len(now.lines) - len(document.lines)
    new_rows = range(rows.start, rows.stop + grown) if entry.rows else None
    written = Entry(entry.id, entry.tier, entry.kind, now, new_rows, entry.label)
    note_differences(draft, now, "\n\n".join(map(words_of, replaced)), words_of(written))
    # A part without a heading is named after its words.
    listed = draft.memory.entries_of(now)
    current = next((e for e in listed if (e.is_part, e.line) == (entry.is_part, entry.line)), None)
    if current and current.id != entry.id:
        draft.new_ids[entry.id] = current.id
    return current or written


def words_of(entry: Entry) -> str:
    return f"{entry.description}\n\n{entry.body}"


def _with_body(entry: Entry, body: str) -> str:
    """The entry's source with a new masked body. Lines that stay get their exact text back."""
    source = entry.source.removeprefix("\ufeff").replace("\r\n", "\n")
    start = 0 if entry.is_part else frontmatter.header_end(source)
    exact = source[start:].strip("\n")
    start = source.index(exact, start)
    old, new = (
        entry.body.removeprefix("\ufeff").split("\n"),
        body.removeprefix("\ufeff").split("\n"),
    )
    if len(old) != exact.count("\n") + 1:
        raise Refusal(f"The lines of {entry.id} cannot be told apart from its secrets.")
    lines = _keeping(exact.split("\n"), old, new)
    return source[:start] + "\n".join(lines) + source[start + len(exact) :]


def _keeping(exact: list[str], old: list[str], new: list[str]) -> list[str]:
    """`new`, with the line of `exact` wherever the same line of `old` is unchanged."""
    lines = list(new)
    for first, target, size in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_matching_blocks():
        lines[target : target + size] = exact[first : first + size]
    return lines


def _with_changed_lines(document: Document, rows: range, text: str) -> str:
    """Replace rows with a text whose lines end in LF. Unchanged lines keep their own line ends."""
    start, end = document.span(rows)
    exact = Document(document.path, document.text[start:end]).lines
    old = [line.replace("\r\n", "\n").replace("\n", document.newline) for line in exact]
    new = Document(document.path, text.replace("\n", document.newline)).lines
    return splice.with_spans(document.text, [((start, end), "".join(_keeping(exact, old, new)))])


def _refuse_replacing_secret(masked: str) -> None:
    if MASK in masked:
        raise Refusal("The line to replace holds a secret. Redact it first.")


def _proposed_line(draft: Draft, intent: intents.Editable, words: str, line: str) -> str:
    """`line`, which holds the reader's `words`, or else the user's edit of it."""
    if fault := fault_of_line(words):
        raise Refusal(f"The reader's text is not used, because {fault}.")
    return propose(draft, intent, f"{line}\n").strip("\n")


def correct_description(draft: Draft, intent: intents.CorrectDescription) -> str:
    entry = draft.memory.entry(intent.id)
    if entry.is_part or entry.description != intent.old:
        raise Refusal(f"The description of {entry.id} has changed since the reader wrote this.")
    _refuse_replacing_secret(entry.description)
    text = typed(_proposed_line(draft, intent, intent.new, intent.new), "The description")
    draft.set_keys(entry.path, {"description": text})
    draft.reworded.setdefault(entry.path, entry)
    note_differences(draft, entry.document, entry.description, text, source=entry.body)
    return f"Correct the description of {entry.id}"


def correct_index_line(draft: Draft, intent: intents.CorrectIndexLine) -> str:
    entry = draft.memory.entry(intent.id)
    pointer = index_pointer(draft.memory, entry)
    if not pointer or index_line(draft.memory, entry) != intent.old:
        raise Refusal(f"The index line of {entry.id} has changed since the reader wrote this.")
    _refuse_replacing_secret(intent.old)
    index, rows = pointer.document, range(pointer.row, pointer.row + 1)
    old = index.slice(rows).rstrip("\r\n")
    start, end = (offset - index.span(rows)[0] for offset in pointer.link.span)
    is_rule = index is draft.memory.index and pointer.row in draft.memory.always_rows
    line = _with_words(old[:start], old[start:end], old[end:], intent.new, is_rule=is_rule)
    line = _proposed_line(draft, intent, intent.new, line)
    draft.write(index.path, splice.replaced(index, rows, f"{line}\n"))
    note_differences(draft, index, intent.old, normalize("NFC", line), source=words_of(entry))
    return f"Correct the index line of {entry.id}"


def _with_words(before: str, link: str, after: str, words: str, *, is_rule: bool) -> str:
    """A pointer's line with other words. Its link, its role mark and its other cells stay."""
    bullet, joint = _BULLET.match(before), _AFTER_LINK.match(after)
    assert bullet and joint
    if before.lstrip().startswith("|"):
        own, *cells = re.split(r"(?<!\\)\|", after)
        cell = " {} ".format(words.replace("|", r"\|"))
        if not any(each.strip() for each in cells):
            return "|".join([f"{before}{link}{joint['end']} —{cell}", *cells])
        longest = max(range(len(cells)), key=lambda number: len(cells[number].strip()))
        return "|".join([before + link + own, *cells[:longest], cell, *cells[longest + 1 :]])
    mark = _ROLE_MARK.search(after, joint.end())
    ending = mark[0] if mark else ""
    if is_rule and re.search(r"\w", before[bullet.end() :]):  # The rule stands before the link.
        return f"{bullet[0]}{words} {link}{ending}"
    return f"{before}{link}{joint['end']}{joint['gap'] or ' — '}{words}{ending}"
