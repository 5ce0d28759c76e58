"""Files that cannot be read. The rest of the store still opens."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Severity
from memtriage.judge.verdict import Basis
from memtriage.memory import state
from memtriage.work.notes import unreadable_notes

CHECK = Check(
    name="unreadable",
    rank=30,
    severity="error",
    finds="A file that is not UTF-8, is over 2 MB or cannot be opened; a damaged file in "
    "`.memtriage/`",
    fixes="None; the file is left alone",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    causes = dict(memory.unreadable)
    for path, document in memory.documents.items():
        if path.suffix == ".jsonl" and (problem := state.problem(document)):
            causes[path] = problem
    logs = (task.log for task in memory.tasks if task.log)
    causes |= {log.path: "it is not UTF-8 text" for log in logs if not log.ends_in_utf8}
    unsearched = unreadable_notes(memory)
    for path, cause in (causes | unsearched).items():
        name = memory.places.name_of(path)
        message = f"{name} cannot be read: {cause}. memtriage leaves it as it is."
        if path in unsearched:
            message += " It was not searched for secrets."
        yield Finding(
            CHECK.name, Severity.ERROR, (name,), message, (cause,), at=(path, 1), basis=Basis.FACT
        )
