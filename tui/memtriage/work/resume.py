"""The hand-off for an agent that takes up a task, and what is read from the log for it."""

import os
import shlex

from memtriage.base.word_lists import pattern
from memtriage.markdown.plain import without_bullet
from memtriage.markdown.terms import terms
from memtriage.work.log import CORRECTION, WITHDRAWN, LogLine, reference_to
from memtriage.work.task import CONTEXT, LOG, TASK, Task, text_of
from memtriage.work.words import CLAIMS_WORDS, TASK_WORDS

TASK_VARIABLE = "MEMTRIAGE_TASK"
TAIL_LINES = 20
NEAR_LINES = 3
LESSON_LINES = 2000
UNVERIFIED = "← unverified"


def resume(task: Task) -> str:
    claims = unverified_claims(task)
    tail = [
        f"{line.text}  {UNVERIFIED}" if any(line is claim for claim in claims) else line.text
        for line in (task.log.recent[-TAIL_LINES:] if task.log else ())
    ]
    parts = {
        "Goal": task.goal,
        "Done when": "\n".join(
            f"- [{'x' if criterion.is_met else ' '}] {criterion.text}"
            for criterion in task.criteria
        ),
        "Run first": task.checks_to_run,
        "Context": _marked_context(task, claims),
        "End of the log": "\n".join(tail),
    }
    files = {"Context": CONTEXT, "End of the log": LOG}
    sections = (
        f"{title}:\n{text or task.problem_with(files.get(title, TASK)) or '(none)'}"
        for title, text in parts.items()
    )
    return "\n\n".join([f"{hand_off(task)}\n{_setting(task.name)}", *sections])


def _marked_context(task: Task, doubted: list[LogLine]) -> str:
    """A line that says "done" needs a verification in itself, or in the log under its words."""
    proofs = [
        set(terms(line.words))
        for line in (task.log.recent if task.log else ())
        if _verifies(line) or (_claims(line) and line not in doubted)
        if not _says(line, "unverified")
    ]

    def is_doubted(text: str) -> bool:
        line = LogLine(text, None, "", without_bullet(text))
        if text.startswith("#") or not _says(line, "done") or _says(line, "not-done"):
            return False
        if _says(line, "checked") or _says(line, "unverified"):
            return False
        subject = set(terms(pattern(CLAIMS_WORDS, "done").sub(" ", line.words.lower())))
        return bool(subject) and all(len(subject & proof) * 2 <= len(subject) for proof in proofs)

    lines = text_of(task.context).split("\n")
    return "\n".join(f"{text}  {UNVERIFIED}" if is_doubted(text) else text for text in lines)


def hand_off(task: Task) -> str:
    files = {TASK: task.task, CONTEXT: task.context, f"the end of {LOG}": task.log}
    present = (n for n, file in files.items() if file or n.split()[-1] in task.unreadable)
    reading = " and ".join(present) or "its files"
    checks = "run the checks, " if task.checks_to_run else ""
    folder = " ".join(task.id.splitlines())
    return (
        f"Resume the task in {folder}/: read {reading}, {checks}then carry on; overwrite "
        f"{CONTEXT} as you go, and only append to {LOG}, as [YYYY-MM-DD HH:MM] [TAG] text."
    )


def _setting(name: str) -> str:
    if os.name == "nt":  # PowerShell also ends a string at a curly quote.
        quoted = "".join(
            letter * 2 if letter in "'\u2018\u2019\u201a\u201b" else letter for letter in name
        )
        return f"$env:{TASK_VARIABLE}='{quoted}'"
    return f"export {TASK_VARIABLE}={shlex.quote(name)}"


def unverified_claims(task: Task) -> list[LogLine]:
    """The recent lines that say "done", with no verification in or near them and no mark."""
    lines = task.log.recent if task.log else []
    return [
        line
        for row, line in enumerate(lines)
        if _claims(line)
        and not (_verifies(line) or _says(line, "unverified"))
        and not (_is_checked_after(lines, row) or _is_checked_before(lines, row))
        and not _is_corrected(lines, row)
    ]


def lesson_lines(task: Task) -> list[LogLine]:
    """Oldest first, from the last LESSON_LINES of the log."""
    lines = task.log.last(LESSON_LINES) if task.log else []
    return [
        line
        for row, line in enumerate(lines)
        if (_tagged(line, "lesson-tag") or _says(line, "lesson"))
        and not line.words.startswith(WITHDRAWN)
        and not _is_corrected(lines, row)
    ]


def _says(line: LogLine, key: str) -> bool:
    return bool(pattern(CLAIMS_WORDS, key).search(f"{line.words}\n{line.tag}".lower()))


def _tagged(line: LogLine, key: str) -> bool:
    return bool(pattern(CLAIMS_WORDS, key).fullmatch(line.tag.lower()))


def _claims(line: LogLine) -> bool:
    if _tagged(line, "aside-tag") or _tagged(line, "check-tag") or not line.time:
        return False
    return _tagged(line, "done-tag") or (_says(line, "done") and not _says(line, "not-done"))


def _verifies(line: LogLine) -> bool:
    if line.tag == CORRECTION or _says(line, "unverified"):
        return False
    if _says(line, "checked"):
        return _claims(line) or not _says(line, "failed")
    return _tagged(line, "check-tag") and not _says(line, "failed")


def _is_checked_after(lines: list[LogLine], row: int) -> bool:
    for line in lines[row + 1 : row + 1 + NEAR_LINES]:
        if _claims(line):
            return False
        if _verifies(line) or _says(line, "unverified"):
            return True
    return False


def _is_checked_before(lines: list[LogLine], row: int) -> bool:
    """A check that belongs to an earlier claim covers only the line that ends the whole task."""
    near = lines[max(row - NEAR_LINES, 0) : row]
    ends_task = pattern(TASK_WORDS, "closing-tag").fullmatch(lines[row].tag.lower())
    return any(map(_verifies, near)) and bool(ends_task or not any(map(_claims, near)))


def _is_corrected(lines: list[LogLine], row: int) -> bool:
    reference = reference_to(lines[row])
    return any(line.tag == CORRECTION and reference in line.words for line in lines[row + 1 :])
