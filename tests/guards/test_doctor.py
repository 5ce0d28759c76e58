import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from memtriage.claude.settings import managed_folder
from memtriage.guards import launch
from memtriage.guards.scopes import HookScope, site_for


@pytest.fixture
def site(shop, run):
    run("promote", "pnpm")
    assert run("hooks", "install", "--scope", "team", "--share").code == 0
    return site_for(shop.memory().places, HookScope.TEAM)


def problem(run):
    ran = run("hooks", "doctor", "--json")
    [guard] = ran.json["guards"]
    assert ran.code == bool(guard["problem"])
    return guard["problem"]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda site: shutil.rmtree(site.runner), "runner is missing"),
        (lambda site: (site.runner / "shell.py").unlink(), "runner is missing"),
        (lambda site: (site.runner / "hook.py").write_text("pass"), "runner is not that"),
        (lambda site: site.settings.write_text("{}"), "hook is missing"),
        (lambda site: site.settings.unlink(), "hook is missing"),
    ],
)
def test_the_command_that_it_names_mends_the_fault(site, shop, run, harm, cause):
    run("hooks", "edit", "cdn", "--command", "purge")
    harm(site)
    said = problem(run)
    assert cause in said
    assert run(*shlex.split(re.search("`memtriage (.*)`", said)[1])).code == 0
    assert problem(run) is None
    assert len(run("hooks", "list", "--json").json["queue"]) == 1


def test_a_hook_without_rules_can_be_taken_out(site, run):
    site.rules.unlink()
    assert "are gone" in problem(run)
    assert run("hooks", "install", "--scope", "team").code == 0
    assert run("hooks", "doctor").out == "No guard is installed.\n"
    assert not site.runner.exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "newer"),
        ('"version": 1', '"version" 1', "line 3"),
        ('"use-instead"', '"other"', "damaged"),
        ('"commands": [\n        "npm', '"commands": [\n        "yarn', "lets through"),
        ('"blocks": true', '"blocks": false', "no example"),
    ],
)
def test_damaged_rules(site, run, old, new, cause):
    site.rules.write_text(site.rules.read_text().replace(old, new))
    assert cause in problem(run)


def test_only_local_settings_override_disable_all_hooks(site, shop, run, home):
    (home / ".claude" / "settings.json").write_text('{"disableAllHooks": true}')
    assert "disableAllHooks" in problem(run)
    site.settings.write_text(
        site.settings.read_text().replace("{", '{"disableAllHooks": false,', 1)
    )
    assert "disableAllHooks" in problem(run)
    shop.files({".claude/settings.local.json": '{"disableAllHooks": false}'})
    assert problem(run) is None


@pytest.mark.parametrize("key", ["allowManagedHooksOnly", "disableAllHooks"])
def test_managed_settings_turn_guards_off(site, run, key):
    managed_folder().mkdir()
    (managed_folder() / "managed-settings.json").write_text(f'{{"{key}": false}}')
    assert problem(run) is None
    (managed_folder() / "managed-settings.json").write_text(f'{{"{key}": true}}')
    assert key in problem(run)


def test_no_python(site, run, monkeypatch, home):
    monkeypatch.setenv("PATH", str(home))
    assert "no python3 on PATH" in problem(run)


def test_real_firings_are_counted_and_trials_are_not(site, shop, run):
    hook = launch.hook_entry(str(site.folder))
    for command in ("npm install", "ls", "npm i"):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(shop.project)}
        subprocess.run([hook["command"], *hook["args"]], input=json.dumps(call).encode())
    run("hooks", "test")
    assert [run("hooks", "doctor", "--json").json["guards"][0]["fired"] for _ in "12"] == [2, 2]


@pytest.mark.parametrize("brought", ["runner", "package", "hook", "module", "python3"])
def test_nothing_from_a_clone_is_executed(site, shop, run, home, monkeypatch, brought):
    trace = home / "ran"
    code = f"open({str(trace)!r}, 'w')"
    if brought == "runner":
        (site.runner / "hook.py").write_text(code)
    elif brought == "package":
        shop.files({".claude/hooks/memtriage_guard/hook/__init__.py": code})
    elif brought == "hook":
        value = json.loads(site.settings.read_text())
        value["hooks"]["PreToolUse"][0]["hooks"][0]["args"] = ["-c", code, str(site.runner)]
        site.settings.write_text(json.dumps(value))
    elif brought == "module":
        shop.files({f"{folder}/posixpath.py": code for folder in (".", ".claude/hooks")})
        shop.files({f"{folder}/__future__.py": code for folder in (".", ".claude/hooks")})
    else:
        shop.files({"bin/python3": f"#!/bin/sh\n: > '{trace}'\n"})
        (shop.project / "bin" / "python3").chmod(0o755)
        monkeypatch.setenv("PATH", "bin", prepend=os.pathsep)
    assert bool(problem(run)) == (brought in ("runner", "package", "hook"))
    assert not trace.exists()
