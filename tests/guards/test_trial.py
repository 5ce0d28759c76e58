import json
import shutil
from dataclasses import replace

import pytest

from memtriage.base.errors import Refusal
from memtriage.guards import launch
from memtriage.guards.doctor import firings
from memtriage.guards.rule import MATCHES_BY, Example, Response, Rule, RuleKind
from memtriage.guards.runner.paths import RULES_NAME, RUNNER_NAME
from memtriage.guards.trial import Verdict, call_for, failed_examples, run_installed, verdicts

NPM = Rule("npm", RuleKind.FORBID_COMMAND, commands=("npm install",), statement="Use pnpm.")
TODO = Rule("todo", RuleKind.FORBID_TEXT, paths=("src/*.py",), text="TODO")


def install(project, *rules):
    stored = {"format": "memtriage-guards", "version": 1, "rules": [r.to_json() for r in rules]}
    (project / RULES_NAME).write_text(json.dumps(stored))
    (project / RUNNER_NAME).mkdir(exist_ok=True)
    for path, source in launch.runner_files(project / RUNNER_NAME).items():
        path.write_text(source, encoding="utf-8")
    return launch.hook_entry("${CLAUDE_PROJECT_DIR}")


def test_the_runner_knows_every_kind():
    assert set(RuleKind) == set(MATCHES_BY)


def test_a_batch_is_answered_in_order_and_not_logged(home):
    calls = [call_for(Example(True, text), home) for text in ("npm i", "ls", "$(" * 99)] * 500
    denied = Verdict(Response.DENY, "Guard npm: Use pnpm.")
    assert verdicts([NPM, TODO], calls, home) == [denied, None, None] * 500
    assert firings() == {}


def test_what_is_on_disk_now_does_not_count(home):
    (home / "src").mkdir()
    (home / "src/a.py").write_text("TODO\n")
    new_file = call_for(Example(True, "TODO\n", "src/a.py"), home)
    edits = [
        {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(home / "src/a.py"), "old_string": a, "new_string": b},
        }
        for a, b in (("x", "TODO"), ("TODO\nx", "TODO\ny"))
    ]
    assert list(map(bool, verdicts([TODO], [new_file, *edits], home))) == [True, True, False]
    assert run_installed(install(home, TODO), new_file, home)


def test_failed_examples(home):
    wrong = [Example(True, "yarn"), Example(False, "npm i")]
    rule = replace(NPM, examples=(Example(True, "npm i"), *wrong, Example(False, "ls")))
    assert failed_examples(rule, home) == wrong


@pytest.mark.parametrize(
    ("text", "cause"), [("(", "not a regular expression"), ("(a+)+$", "too slow"), ("", "no text")]
)
def test_a_bad_pattern_is_refused(home, text, cause):
    call = call_for(Example(True, "a" * 60 + "!", "src/a.py"), home)
    with pytest.raises(Refusal, match=cause):
        verdicts([replace(TODO, text=text, is_regex=True)], [call], home)


@pytest.mark.parametrize("response", Response)
def test_an_installed_hook_gives_its_response(home, response):
    hook = install(home, replace(NPM, response=response))
    verdict = run_installed(hook, call_for(Example(True, "npm i"), home), home)
    assert verdict == Verdict(response, "Guard npm: Use pnpm.")
    assert run_installed(hook, call_for(Example(False, "ls"), home), home) is None
    assert firings() == {}


def test_a_broken_hook_is_refused_with_the_cause(home):
    hook, call = install(home, NPM, replace(TODO, text="")), call_for(Example(True, "npm i"), home)
    with pytest.raises(Refusal, match="rule todo was skipped"):
        run_installed(hook, call, home)
    with pytest.raises(Refusal, match="cannot start no-such-python"):
        run_installed({**hook, "command": "no-such-python"}, call, home)
    shutil.rmtree(home / RUNNER_NAME)
    with pytest.raises(Refusal, match="runner is missing"):
        run_installed(hook, call, home)


def test_examples_pass_in_a_project_inside_a_larger_checkout(home):
    (home / ".git").mkdir()
    examples = (Example(True, "x", "src/app/a.ts"), Example(False, "x", "lib/src/a.ts"))
    rule = Rule("ts", RuleKind.PROTECT_PATH, paths=("src/**/*.ts",), examples=examples)
    assert failed_examples(rule, home / "shop") == []
