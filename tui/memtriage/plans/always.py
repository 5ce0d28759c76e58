"""The one-line rules under "## Always"."""

from pathlib import Path

from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.plans import kept, pointers, splice
from memtriage.plans.draft import Draft
from memtriage.plans.memos import pointer_to, summary_of
from memtriage.text.lesson import rule_sentence
from memtriage.text.plain import clip, plain, without_bullet
from memtriage.text.secrets import redact

ROOM = 10
RULE_WIDTH = 200


def always_entries(draft: Draft) -> list[Entry]:
    return [e for e in draft.memory.entries if e.tier is Tier.INDEX and e.kind is not Kind.BLOCK]


def rule_of(entry: Entry) -> str:
    sentence = " ".join(without_bullet(redact(rule_sentence(entry.body))).split())
    if "](" in sentence or "[[" in sentence or len(sentence) > RULE_WIDTH:
        sentence = plain(sentence).replace("[[", "").replace("]]", "")
    return clip(sentence, RULE_WIDTH) or summary_of(entry)


def raise_to_always(draft: Draft, entry: Entry, path: Path, rule: str | None) -> None:
    """State a memo's rule under "## Always", followed by the pointer that it had."""
    cut = pointers.cut_pointers(draft, path, mentions=False)
    kept.keep_pointers(draft, path, path, cut)
    carried = [pointers.line_for_index(draft, pointer) for pointer in cut]
    own = (
        carried[0] if carried else pointers.pointer_line(entry.title, path, "", draft.places.index)
    )
    stated = " ".join(redact(rule).split()) if rule else rule_of(entry)
    if plain(stated).rstrip(".").casefold() not in plain(own).casefold():
        own = f"- {stated} {without_bullet(own)}"
    _insert(draft, own)


def _insert(draft: Draft, line: str) -> None:
    memory = draft.memory
    index = draft.document(draft.places.index)
    draft.new_lines.add(line.partition("\n")[0].strip())
    if rows := memory.always_rows:
        row = splice.end_of(index, rows)
        insert = splice.with_block if row == rows.start + 1 else splice.with_lines
        draft.write(index.path, insert(index, row, line))
        return
    row = pointers.top_row(draft)
    following = next((text for text in index.lines[row:] if text.strip()), "## ")
    # Without a heading of its own, all that follows would become part of "## Always".
    closing = "" if following.startswith(("# ", "## ")) else "\n\n## Memos"
    draft.write(index.path, splice.with_block(index, row, f"## Always\n\n{line}{closing}"))


def lower_from_always(draft: Draft, entry: Entry) -> None:
    """Give a memo back its old pointer. A line that was edited meanwhile is carried instead."""
    earlier = kept.take_pointers(draft, entry.path)
    cut = pointers.cut_pointers(draft, entry.path)
    for pointer in cut:
        if pointer.left is None and not _is_as_raised(draft, entry, pointer, earlier):
            if not pointers.put_back(draft, pointer):
                pointers.add_pointer(draft, pointers.line_for_index(draft, pointer))
        elif pointer.heading.casefold() != "always":
            pointers.put_back(draft, pointer)
        else:
            restore(draft, entry, entry.path, earlier)


def _is_as_raised(
    draft: Draft, entry: Entry, now: pointers.Pointer, earlier: list[pointers.Pointer]
) -> bool:
    if not earlier or now.heading.casefold() != "always":
        return False
    old = without_bullet(pointers.line_for_index(draft, earlier[0]))
    return without_bullet(now.line) in (old, f"{rule_of(entry)} {old}")


def restore(draft: Draft, entry: Entry, path: Path, earlier: list[pointers.Pointer]) -> None:
    """Put old pointers back where they stood or, failing that, one into the loaded index."""
    returned = [pointers.put_back(draft, pointer) for pointer in earlier]
    if not any(returned):
        whole = [pointer for pointer in earlier if pointer.left is None]
        line = pointers.line_for_index(draft, whole[0]) if whole else pointer_to(draft, entry, path)
        pointers.add_pointer(draft, line)
