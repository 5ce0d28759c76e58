import subprocess
import sys
from dataclasses import replace

import pytest

from memtriage.base.errors import Refusal
from memtriage.guards.export import check_source
from memtriage.guards.rule import Rule, RuleKind

TODO = Rule("todo", RuleKind.FORBID_TEXT, paths=("*.py",), text="TODO", statement="File it.")
CHECK = "tests/test_guard_todo.py"


@pytest.fixture
def project(home):
    root = home / "내 가게"
    subprocess.run(["git", "init", "-q", root], check=True)
    return root


def put(root, rule, files):
    for name, text in {CHECK: check_source(rule), **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def python(folder, *args):
    ran = subprocess.run([sys.executable, *args], cwd=folder, capture_output=True, encoding="utf-8")
    return ran.returncode, ran.stdout + ran.stderr


def test_it_prints_file_and_line_and_skips_the_ignored_and_itself(project):
    files = {"src/값 a.py": "ok\r\nTODO\r\n", "out/b.py": "TODO", "c.md": "TODO", "d.py": "TODO\0"}
    put(project, TODO, {**files, ".gitignore": "out/"})
    assert python(project, "-S", CHECK) == (1, "src/값 a.py:2: Guard todo: File it.\n")


def test_named_files_alone_are_checked(project):
    put(project, TODO, {"src/a.py": "TODO", "src/b.py": "ok"})
    assert python(project, CHECK, "src/b.py", "gone.py", CHECK) == (0, "")
    assert python(project / "src", f"../{CHECK}", "a.py")[0] == 1


def test_pytest_collects_it(project):
    put(project, TODO, {"a.py": "TODO"})
    code, output = python(project, "-m", "pytest", "-q")
    assert code == 1
    assert "a.py:1: " in output


def test_required_text_outside_git(home):
    rule = replace(TODO, kind=RuleKind.REQUIRE_TEXT, paths=("*.sh",), text="^#!.*h$", is_regex=True)
    put(home, rule, {"good.sh": "\ufeff#!/bin/sh\r\n", "bad.sh": "ls\n"})
    assert python(home, CHECK) == (1, "bad.sh:1: Guard todo: File it.\n")


def test_no_text_breaks_out_of_the_literal(project):
    text = "'''\"\"\"\\'}\nraise SystemExit(7) # {x}\\"
    put(project, replace(TODO, id=text, text=text, reason=text), {"a.py": f"ok\n{text}"})
    code, output = python(project, CHECK)
    assert (code, output.count("\n")) == (1, 1)
    assert output.startswith("a.py:2: ")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Rule("npm", RuleKind.FORBID_COMMAND, commands=("npm",)), "text of files"),
        (replace(TODO, text="(", is_regex=True), "not a regular expression"),
        (replace(TODO, paths=("~/notes.md",)), "home folder"),
    ],
)
def test_what_cannot_be_a_test_is_refused(rule, cause):
    with pytest.raises(Refusal, match=cause):
        check_source(rule)


def test_an_ignored_file_is_checked_if_the_rule_names_it(project):
    named = ["api/.env", ".env.local", "out/named.py"]
    others = ["node_modules/x/.env", "out/b.py", "built.py"]
    rule = replace(TODO, paths=(".env*", "*.py", "out/named.py"))
    ignored = ".env*\nnode_modules/\nout/\nbuilt.py\n"
    put(project, rule, {**dict.fromkeys(named + others, "TODO"), ".gitignore": ignored})
    lines = python(project, CHECK)[1].splitlines()
    assert [line.partition(":")[0] for line in lines] == sorted(named)


@pytest.mark.parametrize("ignored", ["", "shop/"])
def test_a_project_inside_a_larger_checkout(project, ignored):
    files = {"src/a.py": "TODO", "../.gitignore": ignored, "../src/b.py": "TODO"}
    put(project / "shop", replace(TODO, paths=("src/**/*.py",)), files)
    assert python(project / "shop", CHECK) == (1, "src/a.py:1: Guard todo: File it.\n")


def test_a_quoted_value_that_spans_lines_assigns_nothing(project):
    rule = replace(TODO, paths=(".env",), text=r"^\w+=\w", is_regex=True)
    put(project, rule, {".env": 'KEY="one\nb=c\n"\nNEXT=text\n'})
    assert python(project, CHECK) == (1, ".env:4: Guard todo: File it.\n")


def test_exceptions_and_a_whole_file_hold_in_the_test_too(project):
    rule = replace(TODO, unless=("#12",), except_paths=("old/",))
    put(project, rule, {"a.py": "TODO #12\nTODO\n", "old/b.py": "TODO"})
    assert python(project, CHECK) == (1, "a.py:2: Guard todo: File it.\n")
    rule = replace(TODO, text=r"^try\s+pass$", is_regex=True, whole_file=True)
    put(project, rule, {"a.py": "x\r\ntry\r\n  pass\r\n"})
    assert python(project, CHECK) == (1, "a.py:2: Guard todo: File it.\n")


@pytest.mark.parametrize("condition", ["branches", "tools", "after"])
def test_a_condition_that_files_do_not_show_is_refused(condition):
    with pytest.raises(Refusal, match="only the text of files"):
        check_source(replace(TODO, **{condition: ("main",)}))
