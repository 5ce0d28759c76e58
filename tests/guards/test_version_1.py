"""A queue, rules and settings exactly as the first release wrote them."""

import json
from pathlib import Path

import pytest

from memtriage.guards import launch, trial
from memtriage.guards.rule import Example
from memtriage.guards.scopes import HookScope, site_for
from support import memo, write

RELEASED = Path(__file__).with_name("one_file_runner")


@pytest.fixture
def site(shop):
    names = ("dist.md", "publish.md", "push.md")
    shop.memos(dict.fromkeys(names, memo("A lesson.")))
    site = site_for(shop.memory().places, HookScope.TEAM)
    places = {
        "runner.txt": site.one_file_runner,
        "rules.json": site.rules,
        "settings.json": site.settings,
        "queue.jsonl": shop.folder / ".memtriage/queue.jsonl",
    }
    for name, path in places.items():
        write(path.parent, {path.name: (RELEASED / name).read_text(encoding="utf-8")})
    return site


def stops(shop, site, command):
    hook = launch.EDITOR.own_hooks(shop.memory().document(site.settings))[0]
    call = trial.call_for(Example(True, command), shop.project)
    if "args" not in hook:  # The client gives such a hook to a shell.
        hook = {"command": "sh", "args": ["-c", hook["command"]]}
    return bool(trial.run_installed(hook, call, shop.project))


def add_branch_rule(run):
    rule = ("--kind", "forbid-command", "--command", "git push", "--branch", "main")
    assert run("hooks", "edit", "push.md", *rule).code == 0


def test_the_queue_keeps_its_rules_when_it_becomes_version_2(shop, site, run):
    before = shop.read(".memtriage/queue.jsonl")
    add_branch_rule(run)
    header, *records = shop.read(".memtriage/queue.jsonl").splitlines()
    assert json.loads(header) == {"format": "memtriage-queue", "version": 2}
    assert records[:2] == before.splitlines()[1:]
    queue = run("hooks", "list", "--json").json["queue"]
    assert [each["rule"] for each in queue] == [json.loads(each)["rule"] for each in records]
    assert run("undo").code == 0
    assert shop.read(".memtriage/queue.jsonl") == before


def test_the_released_runner_can_read_what_a_removal_leaves(shop, site, run):
    settings = site.settings.read_bytes()
    first, second = json.loads(site.rules.read_text())["rules"]
    assert run("hooks", "remove", first["id"]).code == 0
    assert json.loads(site.rules.read_text())["rules"] == [second]
    assert site.settings.read_bytes() == settings
    assert stops(shop, site, "git push --force")
    assert run("hooks", "doctor").code == 0


def test_a_rule_of_version_2_brings_its_runner_and_undo_takes_both_back(shop, site, run):
    before = [path.read_bytes() for path in (site.rules, site.settings, site.one_file_runner)]
    add_branch_rule(run)
    assert run("hooks", "install", "--scope", "team", "--share").code == 0
    stored = json.loads(site.rules.read_text(encoding="utf-8"))
    assert (stored["version"], stored["rules"][:2]) == (2, json.loads(before[0])["rules"])
    assert not site.one_file_runner.exists()
    for command in ("terraform destroy", "npm publish", "git push origin main"):
        assert stops(shop, site, command)
    assert run("undo").code == 0
    assert [p.read_bytes() for p in (site.rules, site.settings, site.one_file_runner)] == before


def test_the_released_runner_does_not_come_back_to_rules_of_version_2(shop, site, run):
    stored = json.loads(site.rules.read_text())
    assert run("hooks", "install", stored["rules"][0]["id"], "--scope", "team").code == 0
    stored["rules"][1]["branches"] = ["main"]  # as a colleague's commit might
    site.rules.write_text(json.dumps({**stored, "version": 2}))
    assert run("undo").code == 0
    assert not site.one_file_runner.exists()
    assert stops(shop, site, "git push --force origin main")
