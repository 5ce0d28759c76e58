"""The hook in .pre-commit-hooks.yaml, run with the words that pre-commit would give it."""

import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
[HOOK] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())


def test_the_entry_is_a_command_that_the_package_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (HOOK["language"], HOOK["entry"] in project["scripts"]) == ("python", True)


def test_it_runs_for_any_commit_and_gets_no_file_names():
    assert (HOOK["always_run"], HOOK["pass_filenames"]) == (True, False)


def test_only_an_error_stops_a_commit(shop, run, monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # as git sets it for a hook
    shop.memos({"a.md": "See [the ports](ports.md).\n"})
    warned = run(*HOOK["args"])
    assert (warned.code, "dead-link" in warned.out) == (0, True)
    shop.files({"CLAUDE.md": "- password: Zq7vK2xw9Lp4\n"})
    stopped = run(*HOOK["args"])
    assert (stopped.code, "CLAUDE.md:1: error: secret" in stopped.out) == (1, True)
