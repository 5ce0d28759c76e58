"""What release 0.1.0 really stored, as record_released.py recorded it, opens whole."""

import hashlib
import json
import re
from datetime import datetime

import pytest
import time_machine

from driving import driving
from memtriage.app.workspace import Workspace
from memtriage.base.config import load_config
from record_released import LESSONS, RECORDING, placeholders
from support import Store, write


def with_new_checksum(entry):
    """A journal entry's checksum covers its absolute paths, which differ in each test."""
    header, body = entry.split("\n", 1)
    return re.sub("[0-9a-f]{64}", hashlib.sha256(body.encode()).hexdigest(), header) + "\n" + body


@pytest.fixture
def store(home):
    store, texts = Store(home / "shop"), placeholders(home)

    def filled(text):
        return re.sub("|".join(texts), lambda match: texts[match[0]], text)

    recording = RECORDING.read_text("utf-8")
    for name, text in json.loads(recording).items():
        is_entry = "/journal/0" in name
        write(home, {filled(name): with_new_checksum(filled(text)) if is_entry else filled(text)})
    recorded_on = re.findall(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00", recording)
    with time_machine.travel(datetime.fromisoformat(max(recorded_on))):
        yield store


def findings(run):
    return {(f["check"], *f["entries"]) for f in run("check", "--json").json["findings"]}


def test_the_config_applies(store):
    config = load_config()
    assert (config.theme, config.idle_days, list(config.keys)) == ("light", 45, ["move"])


def test_redo_continues_and_every_change_can_be_undone_and_redone(store, run, home):
    def files():
        kept = (store.folder, store.project / ".claude", home / ".local/share")
        return {p: p.read_bytes() for folder in kept for p in folder.rglob("*") if p.is_file()}

    assert run("redo").code == 0
    assert "role: original" in store.read("fonts.md")
    latest = files()
    assert [run("undo").code for _ in range(13)] == [0] * 12 + [2]
    assert sorted(path.stem for path in files()) == sorted(["MEMORY", *LESSONS])
    for name, text in LESSONS.items():
        # The edit of cdn.md was not memtriage's, so it stays.
        assert store.read(f"{name}.md").endswith(f"\n---\n\n{text.replace('year', 'month')}\n")
        assert f"- [{name}]({name}.md) — my words on {name}\n" in store.read("MEMORY.md")
    assert [run("redo").code for _ in range(12)] == [0] * 12
    assert files() == latest


def test_the_guards_of_every_scope_work_and_the_queued_rule_installs(store, run):
    def scopes():
        installed = run("hooks", "list", "--json").json["installed"]
        return {guard["rule"]["commands"][0]: guard["scope"] for guard in installed}

    released = {"npm install": "personal", "git push": "team", "git reset": "all"}
    assert scopes() == released
    assert run("hooks", "doctor").out.count("Works.") == 3
    assert run("hooks", "install", "yarn.md", "--scope", "team", "--share").code == 0
    assert scopes() == released | {"yarn add": "team"}
    assert run("hooks", "doctor").out.count("Works.") == 4
    assert (store.project / ".claude/settings.json").read_text().count("memtriage_guard") == 1


def test_the_dismissal_holds(store, run):
    assert ("over-general", "care.md") not in findings(run)
    run("undismiss")
    assert ("over-general", "care.md") in findings(run)


@pytest.mark.parametrize("folder", ["archive", ".archive"])
def test_the_archived_memo_returns_with_its_pointer_in_place(store, run, folder):
    if folder == ".archive":
        assert run("fix", "visible-archive", "archive").code == 0
    assert run("move", f"{folder}/sale.md", "on-demand").code == 0
    assert LESSONS["sale"] in store.read("sale.md")
    assert "on care\n- [sale](sale.md) — my words on sale\n" in store.read("MEMORY.md")


def test_the_snapshot_shows_only_what_others_changed_since_the_review(store):
    workspace = Workspace.open(store.project)
    [change] = workspace.snapshot.waiting(workspace.memory)
    assert change.name == "cdn.md"
    assert change.before.replace("year", "month") == change.after != change.before


@pytest.mark.parametrize("has_progress", [True, False])
async def test_the_review_resumes_behind_the_card_that_was_skipped(store, has_progress):
    workspace = Workspace.open(store.project)
    if not has_progress:
        workspace.snapshots.put("cleanup", None)
    workspace.snapshot.keep(workspace.snapshot.waiting(workspace.memory))
    async with driving(store) as app:
        await app.press("R")
        assert ("gone.md" if has_progress else "missing.md") in app.text
        assert ("missing.md" in app.text) != has_progress


def test_a_log_that_is_rewritten_after_the_upgrade_is_noticed(store, run):
    log = store.project / "jobs/totals/log.md"
    log.write_text(log.read_text().replace("Started", "Finished"))
    assert "log-rewritten" in {check for check, *_ in findings(run)}
