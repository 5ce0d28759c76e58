import os
import sys

import pytest

from memtriage.checks.beside import start_beside
from memtriage.checks.registry import run_checks
from support import memo

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),  # for pytest's own threads
]


def test_the_findings_are_the_same_on_two_cores(store, monkeypatch):
    twin = memo("Never run `npm install`, use `pnpm add`.", "Use pnpm")
    store.memos({f"m{n}.md": f"Fact {n}." for n in range(300)} | {"a.md": twin, "b.md": twin})
    found = {}
    for is_beside in (False, True):
        monkeypatch.setattr(
            "memtriage.checks.registry.can_work_beside", lambda is_beside=is_beside: is_beside
        )
        found[is_beside] = run_checks(store.memory())
    assert "duplicate" in [finding.check for finding in found[True]]
    assert found[True] == found[False]


def test_the_work_is_done_elsewhere():
    assert start_beside(os.getpid)() != os.getpid()


def test_a_fault_shows_in_this_process_and_prints_nothing(capfd):
    with pytest.raises(KeyError):
        start_beside(lambda: {}["memo text"])()
    assert capfd.readouterr().err == ""
