from dataclasses import replace

import pytest

from memtriage.guards.examples import examples_for
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.trial import failed_examples

RULES = [
    Rule("id", RuleKind.FORBID_COMMAND, commands=("git",)),
    Rule("id", RuleKind.FORBID_COMMAND, commands=("grep", "git commit")),
    Rule("id", RuleKind.FORBID_COMMAND, commands=("./deploy.sh",)),
    Rule("id", RuleKind.FORBID_COMMAND, commands=("cd", "tail")),
    Rule("id", RuleKind.USE_INSTEAD, commands=("npm install",), instead="pnpm add"),
    Rule("id", RuleKind.FORBID_FLAG, commands=("git push",), flags=("--force", "-f")),
    Rule("id", RuleKind.REQUIRE_FLAG, commands=("cargo build",), flags=("--locked",)),
    Rule("id", RuleKind.FORBID_COMMAND_TEXT, text="DROP TABLE"),
    Rule("id", RuleKind.FORBID_COMMAND_TEXT, commands=("git commit",), text="don't merge"),
    Rule("id", RuleKind.PROTECT_PATH, paths=("dist/", "*.lock", "내 문서/**")),
    Rule("id", RuleKind.PROTECT_PATH, paths=("docs/**",)),
    Rule("id", RuleKind.FORBID_TEXT, paths=("src/**/*.ts",), text="console.log"),
    Rule("id", RuleKind.FORBID_TEXT, paths=("*",), text="text"),
    Rule("id", RuleKind.REQUIRE_TEXT, paths=("*.sh",), text="set -e"),
]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_passes_the_examples_derived_from_it(rule, tmp_path):
    examples = examples_for(rule)
    assert examples[0].blocks
    assert failed_examples(replace(rule, examples=examples), tmp_path) == []


def test_a_command_is_shown_chained_mentioned_and_replaced():
    rule = Rule("id", RuleKind.USE_INSTEAD, commands=("npm install",), instead="Use `pnpm add`.")
    assert set(examples_for(rule)) >= {
        Example(True, "cd app && npm install"),
        Example(False, "npm help"),
        Example(False, "git commit -m 'Explain npm install'"),
        Example(False, "pnpm add"),
    }


@pytest.mark.parametrize("kind", RuleKind)
def test_an_empty_rule_has_no_examples(kind):
    assert examples_for(Rule("id", kind, commands=(" ",), paths=("",))) == ()


def test_nothing_is_made_up_for_a_regex():
    rule = Rule("id", RuleKind.FORBID_TEXT, paths=("*.py",), text=r"^\s*print", is_regex=True)
    assert examples_for(rule) == ()
