"""A memory bank that has lost its six-file shape, has fallen behind, or is never opened."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from memtriage.base.display import count
from memtriage.base.word_lists import pattern
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.kinds.index_overflow import has_room
from memtriage.checks.words import SHAPE_WORDS
from memtriage.claude.instructions import always_loads
from memtriage.claude.places import BANK_FILES, Area
from memtriage.files.document import Document
from memtriage.intents import AbsorbBankFiles, AddBankFiles, ArchiveBankFiles, MoveTo, PointAtBank
from memtriage.judge import verdicts
from memtriage.judge.verdict import Basis
from memtriage.markdown.blocks import BULLET
from memtriage.markdown.plain import clip, first_line
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.mentions import is_bank_found
from memtriage.memory.model import Memory
from memtriage.memory.recency import MAX_COMMITS, commits_after, written
from memtriage.work.task import text_of

CHECK = Check(
    name="bank-shape",
    rank=190,
    severity="warning or hint",
    finds="A memory bank that is out of shape, behind, or never read",
    fixes="See the table of its cases below",
)


SHOWN = 5
MAX_SEPARATE_FINDINGS = 3  # More extra files than this are one finding.
BEHIND_COMMITS, BEHIND_DAYS = 10, 14  # Both must be reached.
FAR_BEHIND_COMMITS = 50
PILE_SECTIONS, PILE_ITEMS = 4, 15  # Either is enough.
_CORE = {f"{name}.md".casefold() for name in BANK_FILES}
_OTHER_AGENTS = (".clinerules", ".cursorrules", ".cursor", ".roo", ".kilocode", ".windsurfrules")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ITEM = re.compile(rf"(?m)^{BULLET} ")


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    bank = memory.places.bank
    files = [path for path in memory.documents if memory.area_of(path) is Area.BANK]
    if not bank or not files:
        return
    core = {p.stem.casefold(): p for p in files if p.parent == bank and p.name.casefold() in _CORE}
    yield from _not_pointed_at(inputs, bank, next(iter(core.values()), files[0]))
    yield from _missing(memory, bank, files)
    yield from _extras(memory, bank, [path for path in files if path not in core.values()])
    if active := core.get("activecontext"):
        yield from _behind(memory, bank, memory.documents[active])
        yield from _piled_up(memory, memory.documents[active])


def _evidence(memory: Memory, lines: list[str]) -> tuple[str, ...]:
    more = [f"and {len(lines) - SHOWN:,} more"] if len(lines) > SHOWN else []
    return (*(clip(memory.secrets.mask(line), 160) for line in lines[:SHOWN]), *more)


def _not_pointed_at(inputs: Inputs, bank: Path, first: Path) -> Iterator[Finding]:
    memory = inputs.memory
    project, index = memory.places.project, memory.index
    rules = [memory.documents[path] for path in memory.rule_files if path in memory.documents]
    loaded = [document.text for document in rules if always_loads(document)] + [
        line
        for row, line in enumerate(index.lines if index else ())
        if memory.cutoff.loads(row) and row not in memory.cutoff.stripped_rows
    ]
    if not project or is_bank_found(memory, bank, loaded):
        return
    others = [n for n in _OTHER_AGENTS if inputs.exists(project / n) or inputs.exists(bank / n)]
    searched = sorted(memory.places.name_of(document.path) for document in rules)
    yield Finding(
        CHECK.name,
        Severity.HINT if others else Severity.WARNING,  # It may be kept for that agent alone.
        (memory.places.name_of(bank),),
        "Nothing that Claude Code loads points to the memory bank, so it never reads it."
        + (" Is the bank meant for it too?" if others else ""),
        (
            f"not named in: {', '.join(['the loaded part of MEMORY.md', *searched[:SHOWN]])}",
            *(f"Claude Code does not load {name}" for name in others),
        ),
        fixes=(
            Fix("Point to it from MEMORY.md", PointAtBank(), loses_nothing=has_room(memory, 1)),
        ),
        at=(first, 1),
        about="pointer",
        basis=Basis.GUESS if others else Basis.FACT,
        confidence=0.4,
    )


def _missing(memory: Memory, bank: Path, files: list[Path]) -> Iterator[Finding]:
    present = {p.name.casefold() for p in (*files, *memory.unreadable) if p.parent == bank}
    missing = [name for name in BANK_FILES if f"{name}.md".casefold() not in present]
    if missing:
        yield Finding(
            CHECK.name,
            Severity.HINT,
            tuple(memory.places.name_of(bank / f"{name}.md") for name in missing),
            f"The bank lacks {len(missing)} of its six files. An agent looks for each subject in "
            "its own file, and starts a new one when it finds none.",
            tuple(f"missing: {name}.md" for name in missing),
            fixes=(Fix("Create what is missing, with a title", AddBankFiles(tuple(missing))),),
            at=(files[0], 1),
            about="missing",
            basis=Basis.FACT,
        )


def _extras(memory: Memory, bank: Path, extras: list[Path]) -> Iterator[Finding]:
    folders: dict[Path, list[Path]] = defaultdict(list)
    for path in extras:
        folders[bank if path.parent == bank else bank / path.relative_to(bank).parts[0]] += [path]
    loose = folders.pop(bank, [])
    for paths in [loose] if len(loose) > MAX_SEPARATE_FINDINGS else [[path] for path in loose]:
        is_readme = [path.stem.casefold() for path in paths] == ["readme"]
        yield _extra(memory, bank, paths, confidence=0.1 if is_readme else 0.3)
    # A folder is more often a choice than an accident.
    nested = [path for paths in folders.values() for path in paths]
    for paths in [nested] if len(folders) > MAX_SEPARATE_FINDINGS else folders.values():
        yield _extra(memory, bank, paths, confidence=0.1)


def _extra(memory: Memory, bank: Path, paths: list[Path], confidence: float) -> Finding:
    documents = [memory.documents[path] for path in paths]
    names = [path.relative_to(bank).as_posix() for path in paths]
    is_one = len(paths) == 1
    absorb = "it into the core file" if is_one else "each into the core file"
    fixes = [
        Fix(f"Absorb {absorb} that fits", AbsorbBankFiles(tuple(paths))),
        Fix(f"Archive {'it' if is_one else 'them'}", ArchiveBankFiles(tuple(paths))),
    ]
    is_bulky = sum(len(document.lines) for document in documents) > 1000
    subject = f"{names[0]} is" if is_one else f"{len(paths):,} files are"
    return Finding(
        CHECK.name,
        Severity.HINT,
        tuple(map(memory.places.name_of, paths)),
        f"{subject} not among the bank's six. Is that on purpose? An agent reads and updates "
        "those six, so what stands elsewhere may be missed and go stale.",
        _evidence(
            memory,
            [
                f"{name}, {count(len(d.lines), 'line')}: {first_line(text_of(d))}"
                for name, d in zip(names, documents, strict=True)
            ],
        ),
        fixes=tuple(reversed(fixes) if is_bulky else fixes),
        at=(paths[0], 1),
        about="extra",
        confidence=confidence,
    )


def _behind(memory: Memory, bank: Path, active: Document) -> Iterator[Finding]:
    time = written(memory, active)
    commits = commits_after(memory, time, bank) if time else []
    is_long = len(commits) >= BEHIND_COMMITS and commits[0].time - time > BEHIND_DAYS * 86_400
    if is_long or len(commits) >= FAR_BEHIND_COMMITS:
        number = f"{MAX_COMMITS} or more" if len(commits) == MAX_COMMITS else len(commits)
        since = [f"{date.fromtimestamp(commit.time)} {commit.subject}" for commit in commits]
        yield Finding(
            CHECK.name,
            Severity.HINT,
            (memory.places.name_of(active.path),),
            f"{active.path.name} is {number} commits behind the repository. Is it still right? "
            "The agent takes it for the current focus.",
            (f"last written: {date.fromtimestamp(time)}", *_evidence(memory, since)),
            at=(active.path, 1),
            about=f"behind {active.text}",
            confidence=0.6,
        )


def _piled_up(memory: Memory, active: Document) -> Iterator[Finding]:
    def items(entry: Entry) -> int:
        return len(_ITEM.findall(entry.body)) or entry.body.count("\n### ")

    def day(entry: Entry) -> str:
        return max(_DAY.findall(entry.title), default="")

    past = [
        entry
        for entry in memory.entries_of(active)
        if pattern(SHAPE_WORDS, "changes").search(entry.title.lower())
        or (day(entry) and not verdicts.current_work(memory, entry))
    ]
    total = sum(map(items, past))
    if len(past) < PILE_SECTIONS and total <= PILE_ITEMS:
        return
    newest = max(past, key=day)
    old = [entry for entry in past if entry is not newest]
    move = MoveTo(tuple(entry.id for entry in old), Tier.STRUCTURED, bank_file="progress")
    yield Finding(
        CHECK.name,
        Severity.HINT,
        (memory.places.name_of(active.path),),
        f"Does {active.path.name} pile up old changes? They bury the current focus. What is past "
        "belongs in progress.md.",
        _evidence(memory, [f"line {e.line}: {e.title} ({count(items(e), 'item')})" for e in past]),
        fixes=(Fix(f"Move {count(len(old), 'section')} to progress.md", move),) if old else (),
        at=(active.path, past[0].line),
        about="pile",
        confidence=0.5,
    )
