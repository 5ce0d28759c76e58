"""Guards that the first release installed, whose runner is one file."""

import json
import shutil
from pathlib import Path

import pytest

from memtriage.guards import launch
from memtriage.guards.scopes import HookScope, site_for

RELEASED = Path(__file__).with_name("one_file_runner")


@pytest.fixture(params=["personal", "team", "all"])
def site(shop, run, request):
    run("promote", "pnpm")
    assert run("hooks", "install", "--scope", request.param, "--share").code == 0
    site = site_for(shop.memory().places, HookScope(request.param))
    shutil.rmtree(site.runner)
    shutil.copy(RELEASED / "runner.txt", site.one_file_runner)
    settings = json.loads(site.settings.read_text())
    code = (RELEASED / "launcher.txt").read_text()
    hook = launch.hook_entry(site.folder_in_hook, code, "memtriage_guard.py")
    settings["hooks"]["PreToolUse"] = [{"matcher": "Bash|PowerShell|Write|Edit", "hooks": [hook]}]
    site.settings.write_text(json.dumps(settings))
    return site


def problems(run):
    return [guard["problem"] for guard in run("hooks", "doctor", "--json").json["guards"]]


def test_it_works_until_it_is_installed_again_and_undo_restores_it(site, run):
    before = site.settings.read_bytes(), site.one_file_runner.read_bytes()
    assert len(run("hooks", "list", "--json").json["installed"]) == 1
    assert problems(run) == [None]
    assert run("hooks", "install", "pnpm", "--scope", site.scope).code == 0
    assert not site.one_file_runner.exists()
    assert "memtriage_guard.py" not in site.settings.read_text()
    assert problems(run) == [None]
    assert run("undo").code == 0
    assert (site.settings.read_bytes(), site.one_file_runner.read_bytes()) == before
    assert not site.runner.exists()


def test_a_changed_runner_is_not_run_and_can_be_removed(site, run, home):
    site.one_file_runner.write_text(f"open({str(home / 'ran')!r}, 'w')")
    assert "from an earlier version, is gone or changed" in problems(run)[0]
    assert not (home / "ran").exists()
    assert run("hooks", "remove", "pnpm").code == 0
    assert not site.one_file_runner.exists()
    assert problems(run) == []
