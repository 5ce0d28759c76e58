"""An original that nobody has checked against the project."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.intents import Verify
from memtriage.judge.verdict import Basis
from memtriage.memory.citations import cited_identifiers, cited_paths
from memtriage.memory.entry import Tier

CHECK = Check(
    name="unverified",
    rank=170,
    severity="warning",
    finds="An original that was never verified",
    fixes="Search the project; say how you verified it",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for entry in memory.entries:
        is_original = entry.meta.get("role") == "original" and entry.tier is not Tier.ARCHIVE
        if is_original and not entry.meta.get("verified"):
            how = Ask("how", "How did you verify it?")
            fixes = [Fix("Say how you verified it", Verify(entry.id), (how,))]
            if memory.places.project and (cited_paths(entry) or cited_identifiers(entry)):
                fixes.insert(0, Fix("Search the project for what it cites", Verify(entry.id)))
            yield Finding(
                CHECK.name,
                Severity.WARNING,
                (entry.id,),
                "It is marked as the original, so the agent trusts it, but it was never verified.",
                ("role: original, with no verified date",),
                fixes=tuple(fixes),
                basis=Basis.FACT,
            )
