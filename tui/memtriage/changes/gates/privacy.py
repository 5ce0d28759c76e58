"""Private text reaches a file that git would see only with the user's consent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from memtriage.base.display import count
from memtriage.changes.plan import Move, MoveFolder, Plan, Write
from memtriage.claude.places import inside
from memtriage.files import git
from memtriage.files.document import Document
from memtriage.intents import Intent, Question, Several
from memtriage.markdown.plain import plain
from memtriage.memory.model import Memory

# A description may quote only the start of a line.
_OPENING_LENGTH = 40
# A shorter line counts only where it is repeated whole.
_SHORTEST_QUOTATION = 12


def require_consent(memory: Memory, intent: Intent, plan: Plan) -> None:
    if _has_consent(intent):
        return
    if message := _uncovered_files(memory, plan) or _copied_text(memory, plan):
        raise Question(message, "share", [("Share it", True)], "--share")


def _has_consent(intent: Intent) -> bool:
    """An intent without `share` needs none: it writes what the user typed, and moves nothing."""
    if isinstance(intent, Several):
        return intent.share or all(map(_has_consent, intent.intents))
    return bool(getattr(intent, "share", True))


def _uncovered_files(memory: Memory, plan: Plan) -> str | None:
    """Say which files a move would take out from under their ignore rule."""
    moves = [step for step in plan.steps if isinstance(step, Move | MoveFolder)]
    files = {file: step for step in moves for file in _files_at(step.source)}
    targets = {
        file: files[file].target / file.relative_to(files[file].source)
        for file, rule_file in git.ignore_rules(files).items()
        if not inside(rule_file, Path(os.path.realpath(files[file].source)))  # It moves along.
    }
    seen = git.would_see(targets.values())
    uncovered = [file for file, target in targets.items() if target in seen]
    if not uncovered:
        return None
    name, first = memory.places.name_of, uncovered[0]
    others = f" The same goes for {count(len(uncovered) - 1, 'other file')}."
    return (
        f"git ignores {name(first)}, but would not ignore it as {name(targets[first])}, "
        f"so it could be committed.{others if uncovered[1:] else ''}"
    )


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_symlink() or not path.is_dir():
        yield path
        return
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name != ".git")
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted([*names, *links]))


def _copied_text(memory: Memory, plan: Plan) -> str | None:
    """Say which private file's text would enter a file that git sees."""
    writes = [step for step in plan.steps if isinstance(step, Write)]
    seen = git.would_see(write.path for write in writes)
    public = [write for write in writes if write.path in seen]
    if not any(write.after for write in public):
        return None
    known = "\n".join(line for write in public for line in _lines(write.before or ""))
    added = {write.path: _lines(write.after or "") - _lines(write.before or "") for write in public}
    joined = {path: "\n".join(lines) for path, lines in added.items()}
    everything = "\n".join(joined.values())
    for source, reason in _private_sources(memory, plan, seen):
        body = source.text[source.body_start :]
        for line in _lines(f"{source.meta.get('description', '')}\n{body}"):
            opening = line[:_OPENING_LENGTH]
            if opening not in everything or line in known:
                continue
            is_telling = len(opening) >= _SHORTEST_QUOTATION and opening not in known
            for path, lines in added.items():
                if line in lines or (is_telling and opening in joined[path]):
                    name = memory.places.name_of
                    return (
                        f"{name(source.path)} is private{reason}. This puts its text into "
                        f"{name(path)}, which git does not ignore, so it could be committed."
                    )
    return None


def _private_sources(memory: Memory, plan: Plan, seen: set[Path]) -> Iterator[tuple[Document, str]]:
    """The files that git ignores, and those outside any repository that the plan takes from."""
    touched = {step.source for step in plan.steps if isinstance(step, Move)}
    touched |= {p for s in plan.steps if isinstance(s, Write) for p in (s.path, s.mode_from) if p}
    ignored = git.ignore_rules(memory.documents)
    for path, document in memory.documents.items():
        if path.suffix == ".jsonl":
            continue
        if path in ignored:
            yield document, ", as git ignores it"
        elif path in touched and path not in seen and not git.would_see([path]):
            yield document, ""


def _lines(text: str) -> set[str]:
    """The words of each line, without the marks and link targets that a move rewrites."""
    words = (re.findall(r"\w+", plain(line)) for line in normalize("NFC", text).splitlines())
    return {" ".join(line).casefold() for line in words if line}
