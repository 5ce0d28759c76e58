"""Version 1 of each stored format, as literal text. These must open in every later release."""

import hashlib
import json

from memtriage.app.workspace import Workspace
from memtriage.guards.scopes import HookScope, site_for
from support import memo, write

RULE = {
    "id": "pnpm-1a2b",
    "kind": "use-instead",
    "response": "deny",
    "commands": ["npm install"],
    "statement": "Never run npm install.",
    "instead": "Use `pnpm add`.",
    "examples": [{"blocks": True, "text": "npm i x", "path": ""}],
}


def state(store, name, *records):
    lines = [{"format": f"memtriage-{name}", "version": 1}, *records]
    write(store.folder, {f".memtriage/{name}.jsonl": "".join(json.dumps(x) + "\n" for x in lines)})


def test_the_queue_and_the_guards_rules(shop, run):
    state(shop, "queue", {"id": "pnpm.md", "queued": "2026-01-05", "rule": RULE})
    site = site_for(shop.memory().places, HookScope.TEAM)
    rules = {"format": "memtriage-guards", "version": 1, "rules": [RULE]}
    write(site.folder, {"memtriage-rules.json": json.dumps(rules)})
    listed = run("hooks", "list", "--json").json
    assert listed["queue"] == [{"id": "pnpm.md", "rule": RULE, "note": ""}]
    guard = {"id": "pnpm-1a2b", "scope": "team", "rule": RULE, "record": None}
    assert listed["installed"] == [guard]
    assert run("hooks", "test").code == 0


def test_a_waiting_pointer(shop, run):
    write(shop.folder, {"archive/old-2.md": memo("Old.")})
    where = {"file": "MEMORY.md", "heading": "Memory", "above": ""}
    state(
        shop,
        "pointers",
        {"id": "archive/old-2.md", "was": "old.md", "line": "- [Old](old.md) — mine", **where},
    )
    run("move", "archive/old-2.md", "on-demand")
    assert "- [Old](old.md) — mine\n" in shop.read("MEMORY.md")


def test_a_dismissal(shop, run):
    shop.memos({"care.md": memo("Always be careful.", "Care")})
    assert run("check", "--only", "over-general", "--fail-on", "hint").code == 1
    state(
        shop,
        "dismissed",
        {"check": "over-general", "entries": ["care.md"], "fingerprint": "2a37c3812234a4d5"},
    )
    assert run("check", "--only", "over-general", "--fail-on", "hint").code == 0


def test_a_journal_entry(shop, run):
    def path(name):
        return {"type": "Path", "path": str(shop.folder / name)}

    def file(text):
        return {"type": "File", "text": text, "mode": 0o644, "modified_ns": None}

    write(shop.folder, {"b.md": "after\n"})
    effects = [
        {"type": "Rename", "source": path("a.md"), "target": path("b.md")},
        {
            "type": "Swap",
            "path": path("b.md"),
            "before": file("before\n"),
            "after": file("after\n"),
        },
    ]
    fields = {"time": "2026-01-05T10:00:00+00:00", "summary": "Old", "paths": [], "notes": []}
    body = json.dumps(fields | {"effects": effects}) + "\n"
    header = json.dumps({"version": 1, "sha256": hashlib.sha256(body.encode()).hexdigest()})
    folder = Workspace.open(shop.project).state_folder / "journal"
    write(folder, {"000001-change-1.jsonl": f"{header}\n{body}"})
    assert run("undo").code == 0
    assert shop.read("a.md") == "before\n"
