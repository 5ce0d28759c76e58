"""Several projects whose memory Claude Code keeps in one folder."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Severity
from memtriage.claude.stores import projects_sharing, sharing_sentence
from memtriage.judge.verdict import Basis

CHECK = Check(
    name="shared-store",
    rank=27,
    severity="warning",
    finds="Two projects whose paths give one folder name, so that they share a store",
    fixes="None. It names the [setting that parts them](projects.md#two-projects-in-one-store)",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    places = inputs.memory.places
    if projects := projects_sharing(places):
        yield Finding(
            CHECK.name,
            Severity.WARNING,
            (places.index.name,),
            sharing_sentence(projects),
            at=(places.index, 1),
            about=" ".join(map(str, projects)),
            basis=Basis.FACT,
        )
