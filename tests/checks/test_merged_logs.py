"""Two branches that each add to one log."""

import subprocess

import pytest

from memtriage.app.workspace import Workspace
from support import git

A, B, C = (f"[2026-05-01 09:0{n}] [NOTE] step {n}\n" for n in range(3))
LOG = "work/search/log.md"


def rewrites(store):
    return Workspace.open(store.project).check(["log-rewritten"])


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize(("resolved", "is_lost"), [(A + B + C, False), (A + B, True)])
def test_a_merge_is_a_rewrite_only_if_it_loses_a_line(store, command, resolved, is_lost):
    store.files({LOG: A}).commit()
    git(store.project, "branch", "mine")
    store.files({LOG: A + B}).commit()
    git(store.project, "branch", "theirs")
    git(store.project, "switch", "-q", "mine")
    store.files({LOG: A + C}).commit()
    assert rewrites(store) == []
    with pytest.raises(subprocess.CalledProcessError):
        git(store.project, command, "theirs")
    store.files({LOG: resolved})
    git(store.project, "add", LOG)
    git(store.project, "-c", "core.editor=true", command, "--continue")
    assert bool(rewrites(store)) == is_lost


def test_the_marks_of_a_conflict_are_no_lines_of_the_log(store):
    store.files({LOG: A + C})
    rewrites(store)
    assert rewrites(store.files({LOG: f"{A}<<<<<<< HEAD\n{C}=======\n{B}>>>>>>> theirs\n"})) == []
    assert rewrites(store.files({LOG: A + C + B})) == []
