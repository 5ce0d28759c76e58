"""A store that stayed behind when this project was renamed or moved."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.former_stores import former_stores
from memtriage.intents import Relink
from memtriage.judge.verdict import Basis

CHECK = Check(
    name="moved-project",
    rank=26,
    severity="warning if sure, else hint",
    finds="A store that stayed behind when this project was renamed or moved",
    fixes="[Bring it over](projects.md#a-renamed-project), with its archive and its guards",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    places = inputs.memory.places
    for former in former_stores(inputs.memory, inputs.state_folder):
        store = former.store
        fix = Fix("Bring its memory over", Relink(store.memory, store.project))
        yield Finding(
            CHECK.name,
            Severity.WARNING if former.sign.is_sure else Severity.HINT,
            (places.index.name,),
            former.sentence(places),
            fixes=(fix,) if store.can_move else (),
            at=(places.index, 1),
            about=store.memory.parent.name,
            basis=Basis.FACT if former.sign.is_sure else Basis.GUESS,
        )
