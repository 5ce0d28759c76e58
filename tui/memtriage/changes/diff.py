"""A Plan as a unified diff for people, with secrets masked."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from memtriage.base.display import count, visible
from memtriage.changes.plan import Append, Move, MoveFolder, Overwrite, Plan, Step, Write, paths_of
from memtriage.claude.places import Area, Places
from memtriage.markdown.frontmatter import header_end
from memtriage.secrets import MASK, REDACTED, mask, telling_elsewhere, values_of
from memtriage.work.log import stamped

CONTEXT_LINES = 2
_KEYS_WITH_WORDS = ("description", "paths")  # They decide when the agent reads the file.
_KEY = re.compile(r"([\w-]+):(?:\s|$)")
_OLD_START = re.compile(r"(?<=^@@ -)\d+")


@dataclass(frozen=True)
class DividedDiff:
    words: str  # the diff of the user's own text
    bookkeeping: str  # the diff of all the rest
    summary: str  # what the bookkeeping consists of; empty if there is none


def diff(plan: Plan, places: Places, known: frozenset[str] = frozenset()) -> str:
    """Render a plan. `known` has the secrets of the files that the plan leaves alone."""
    known |= telling_elsewhere(_secret_values(plan))
    return _joined(line for step in plan.steps for line in _step_lines(step, places, known))


def divided_diff(plan: Plan, places: Places, known: frozenset[str] = frozenset()) -> DividedDiff:
    """Render a plan with its renames, frontmatter keys and memtriage's own files set apart."""
    known |= telling_elsewhere(_secret_values(plan))
    words: list[str] = []
    rest: list[str] = []
    renames: list[str] = []
    headers = records = 0

    def position(step: Step) -> tuple[bool, ...]:
        """The files that the summary names come first; archive copies and pointers come last."""
        path = paths_of(step)[0]
        is_archived = places.area_of(path) is Area.ARCHIVE
        is_unnamed = places.name_of(path) not in plan.summary
        return is_archived, path.name.endswith("-index.md"), path == places.index, is_unnamed

    for step in sorted(plan.steps, key=position):
        name = places.name_of(paths_of(step)[0])
        if isinstance(step, Move | MoveFolder):
            renames += _step_lines(step, places, known)
        elif ".memtriage" in name.split("/")[:-1] or "/memtriage_guard" in name:
            rest += _step_lines(step, places, known)
            records += 1
        elif isinstance(step, Write):
            old_keys, old_text = _keys_and_words(mask(step.before or "", known))
            new_keys, new_text = _keys_and_words(mask(step.after or "", known))
            hunks = _hunks(old_text, new_text, context=1, skipped=len(old_keys))
            if hunks or old_keys == new_keys or None in (step.before, step.after):
                words += [*_file_names(step, name), *hunks]
            if old_keys != new_keys:
                rest += [*_file_names(step, name), *_hunks(old_keys, new_keys, context=0)]
                headers += 1
        else:
            words += _step_lines(step, places, known)
    summary = [
        renames[0] if len(renames) == 1 else renames and count(len(renames), "rename"),
        headers and f"frontmatter of {count(headers, 'file')}",
        records and f"{records} of memtriage's own files",
    ]
    named = ", ".join(each for each in summary if each and isinstance(each, str))
    return DividedDiff(_joined(words), _joined([*renames, *rest]), visible(named))


def _keys_and_words(text: str) -> tuple[list[str], list[str]]:
    """A file's lines: those of frontmatter that only keep the books, and all others."""
    end = header_end(text)
    keys: list[str] = []
    words: list[str] = []
    is_bookkeeping = False
    for line in _lines(text[:end]):
        if key := _KEY.match(line):
            is_bookkeeping = key[1] not in _KEYS_WITH_WORDS
        (keys if is_bookkeeping or line.strip() == "---" else words).append(line)
    return keys, words + _lines(text[end:])


def _joined(lines: Iterable[str]) -> str:
    return visible("\n".join(lines))


def _step_lines(step: Step, places: Places, known: Collection[str]) -> list[str]:
    if isinstance(step, Move | MoveFolder):
        return [f"rename {places.name_of(step.source)} → {places.name_of(step.target)}"]
    name = places.name_of(step.path)
    if isinstance(step, Append):
        line = stamped(datetime.now(), step.tag, step.text)
        return [f"append to {name}", f"+{mask(line, known)}"]
    if isinstance(step, Overwrite):
        return _redaction(step, name, known)
    # Whole texts are masked, as a secret may be known only by a label on an earlier line.
    before, after = (_lines(mask(text or "", known)) for text in (step.before, step.after))
    return [*_file_names(step, name), *_hunks(before, after, CONTEXT_LINES)]


def _secret_values(plan: Plan) -> Iterator[str]:
    for step in plan.steps:
        if isinstance(step, Write | Overwrite):
            texts = [step.before, step.after]
        else:
            texts = [step.content] if isinstance(step, Move) else []
        for text in filter(None, texts):
            yield from values_of(text)


def _file_names(step: Write, name: str) -> list[str]:
    return [
        f"--- {'/dev/null' if step.before is None else name}",
        f"+++ {'/dev/null' if step.after is None else name}",
    ]


def _hunks(before: list[str], after: list[str], context: int, skipped: int = 0) -> list[str]:
    """`skipped` lines of the old file were taken out above, and count in its line numbers."""
    lines = list(difflib.unified_diff(before, after, lineterm="", n=context))[2:]
    return [_OLD_START.sub(lambda start: str(int(start[0]) + skipped), line) for line in lines]


def _redaction(step: Overwrite, name: str, known: Collection[str]) -> list[str]:
    # Both sides are made from the redacted one: one line of a key is not recognised alone.
    redacted = (step.before if step.restores else step.after).strip("\ufeff\r")
    redacted = mask(redacted.encode("utf-8", "replace").decode(), known)
    secret = re.sub(rf"{REDACTED}\**|\*{{3,}}", MASK, redacted)
    before, after = (redacted, secret) if step.restores else (secret, redacted)
    return [f"overwrite in {name}", f"-{before}", f"+{after}"]


def _lines(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
