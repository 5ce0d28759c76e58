import os
import time
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from memtriage.app.demo import demo_workspace
from memtriage.app.workspace import Workspace
from memtriage.checks.dismissals import dismissal

TASK = "# Search\n\n## Goal\n\nFind cups.\n\n## Done when\n\n- [ ] `pnpm test` passes\n"
CONTEXT = "## Done\n\n- The index\n\n## Next\n\n- Ranking\n"


def line(tag, text, days_ago=0):
    return f"[{datetime.now() - timedelta(days_ago):%Y-%m-%d %H:%M}] [{tag}] {text}\n"


def task(store, **files):
    files = {"task": TASK, "context": CONTEXT, "log": line("NOTE", "Began.")} | files
    store.files({f"work/search/{n}.md": text for n, text in files.items() if text is not None})
    return Workspace.open(store.project)


def kinds(workspace):
    return [finding.about.split()[0] for finding in workspace.check(["work-shape"])]


def fix_first(workspace):
    fix = workspace.check(["work-shape"])[0].fixes[0]
    workspace.apply(replace(fix.intent, **{ask.field: "tests pass" for ask in fix.asks}))


def test_a_sound_folder_has_no_finding(store):
    assert task(store).check() == []


@pytest.mark.parametrize(
    ("files", "before", "after"),
    [
        ({"context": None}, ["missing"], []),
        ({"log": None}, ["missing"], []),
        ({"task": "status: done\n" + TASK}, ["unlogged", "finished"], ["finished"]),
        ({"log": line("DONE", "Ranking.") + line("NOTE", "Lunch.") * 5}, ["unverified"], []),
        (
            {
                "task": TASK.replace("[ ]", "[x]"),
                "log": line("VERIFIED", "Tests pass.") + line("COMPLETE", "Shipped."),
            },
            ["finished"],
            [],
        ),
    ],
)
def test_a_fix_ends_its_finding(store, files, before, after):
    workspace = task(store, **files)
    assert kinds(workspace) == before
    assert workspace.check(["work-shape"])[0].entries == ("work/search",)
    fix_first(workspace)
    assert kinds(workspace) == after


@pytest.mark.parametrize(
    ("criterion", "is_vague"),
    [
        ("improve SEO", True),
        ("검색 품질 개선", True),
        ("The code is cleaner", True),
        ("Improve the Lighthouse score to 90", False),
        ("A guest can order without an account", False),
    ],
)
def test_a_criterion_that_nobody_could_check(store, criterion, is_vague):
    assert kinds(task(store, task=f"{TASK}- [ ] {criterion}\n")) == ["criteria"] * is_vague


def test_a_context_older_than_the_log(store):
    task(store)
    os.utime(store.project / "work/search/context.md", (time.time() - 3 * 86_400,) * 2)
    workspace = Workspace.open(store.project)
    [finding] = workspace.check(["work-shape"])
    assert finding.severity == "warning"
    assert "Began." in finding.evidence[1]
    fix_first(workspace)
    assert kinds(workspace) == []


def test_a_fresh_clone_dates_the_context_by_its_commit(store, monkeypatch):
    task(store)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    store.commit()
    assert kinds(Workspace.open(store.project)) == ["context"]
    assert kinds(task(store, context=CONTEXT + "- Synonyms\n")) == []


def test_dates_make_a_diary_but_not_a_plan(store):
    days = "".join(f"- 2026-03-0{day}: a step\n" for day in range(1, 6))
    assert kinds(task(store, context=CONTEXT + days)) == []
    assert kinds(task(store, context=days + "\n" + CONTEXT)) == ["diary"]


def test_an_idle_task_can_be_dismissed(store):
    workspace = task(store, log=line("NOTE", "Began.", days_ago=45))
    [finding] = workspace.check(["work-shape"])
    assert "idle for 45 days" in finding.message
    workspace.apply(dismissal(workspace.memory, finding))
    assert kinds(workspace) == []


def test_the_demo_has_one_unverified_claim(tmp_path):
    [finding] = demo_workspace(tmp_path).check(["work-shape", "bank-shape", "log-rewritten"])
    assert finding.evidence[0].endswith("[DONE] The warehouse export marks wrapped lines.")
    assert len(finding.evidence) == 1


def test_the_demo_task_was_last_worked_on_the_day_before(tmp_path):
    [demo] = demo_workspace(tmp_path, date(2031, 3, 1)).memory.tasks
    assert demo.last_worked.date() == date(2031, 2, 28)
