import pytest

from memtriage.guards.rule import Example, Rule, RuleKind, Step
from memtriage.guards.typed_example import typed_example

SEVERAL = Rule(
    "a",
    RuleKind.FORBID_COMMAND,
    commands=("make gen",),
    also=(
        Rule("", RuleKind.PROTECT_PATH, paths=("gen/**",), branches=("main",)),
        Rule("", RuleKind.BEFORE_STOP, commands=("pytest",)),
        Rule("", RuleKind.ON_SYMPTOM, text="stale"),
        Rule("", RuleKind.FORBID_TOOL, tools=("mcp__gen__*",)),
    ),
)


def test_one_sentence_names_every_rule_of_a_guard():
    assert SEVERAL.describe() == (
        "Deny make gen; also changes to gen/** on the branch main; "
        "ask for a passing run of pytest before finishing, if a file changed; "
        "show the memo when a command prints “stale”; deny calls of mcp__gen__*"
    )


def test_an_unfinished_rule_shows_what_it_lacks():
    assert Rule("a", RuleKind.FORBID_FLAG, commands=("rm",)).describe() == "Deny rm with …"


@pytest.mark.parametrize(
    "example",
    [
        Example(True, "make gen"),
        Example(True, "echo $(on call) (a b)"),
        Example(True, "값 = 1", "gen/a.py", branch="배포/1"),
        Example(True, earlier=(Step(edited="a b.py"), Step("pytest -k 'a, b'"))),
        Example(True, "make", branch="main", earlier=(Step("echo $(date)"),)),
        Example(True, "make", output="it is stale"),
        Example(True, output="it is stale"),
        Example(True, tool="mcp__gen__run", input=(("target", "a b"), ("force", "yes"))),
    ],
    ids=str,
)
def test_an_example_is_typed_as_it_is_shown(example):
    assert typed_example(SEVERAL, str(example), True) == example
