from conversation import REJECTED, Conversation
from memtriage.guards.hits import hits_of
from memtriage.guards.rule import Rule, RuleKind


def fates(store, *rules):
    found = hits_of(rules, store.memory().places, None, "")
    return [[(hit.session, hit.fate) for hit in found[rule]] for rule in rules]


def test_a_damaged_rule_leaves_the_others_counted(store):
    Conversation(store, "a").runs("npm install")
    sound = Rule("a", RuleKind.FORBID_COMMAND_TEXT, text="npm")
    damaged = Rule("b", RuleKind.FORBID_COMMAND_TEXT, text="(", is_regex=True)
    pattern = Rule("c", RuleKind.FORBID_COMMAND_TEXT, text="n.m", is_regex=True)
    assert fates(store, sound, damaged, pattern) == [[("a", "ran")], [], [("a", "ran")]]


def test_a_branch_rule_uses_the_branch_of_that_time(store):
    for name in ("main", "topic"):
        Conversation(store, name, branch=name).runs("git commit -m x")
    rule = Rule("a", RuleKind.FORBID_COMMAND, commands=("git commit",), branches=("main",))
    assert fates(store, rule) == [[("main", "ran")]]


def test_an_order_rule_sees_what_really_ran(store):
    edited = store.project / "a.py"
    Conversation(store, "tested").writes(edited).runs("pytest").runs("git push")
    Conversation(store, "edited", 4).runs("pytest").writes(edited).runs("git push")
    Conversation(store, "refused").writes(edited).is_refused("pytest", REJECTED).runs("git push")
    Conversation(store, "agent", 3).writes(edited)
    Conversation(store, "agent", 2, agent="agent-1").runs("pytest")
    Conversation(store, "agent", 1).runs("git push")
    rule = Rule("a", RuleKind.FORBID_COMMAND, commands=("git push",), after=("pytest",))
    assert fates(store, rule) == [[("edited", "ran"), ("refused", "ran")]]


def test_finishing_without_the_command_counts_once(store):
    edited = store.project / "a.py"
    Conversation(store, "untested", 3).writes(edited).finishes().runs("ls").finishes()
    Conversation(store, "tested").writes(edited).runs("pytest").finishes()
    held = Conversation(store, "held").writes(edited).finishes()
    held.user("Stop hook feedback:\nGuard a: Run pytest.").runs("pytest").finishes()
    rule = Rule("a", RuleKind.BEFORE_STOP, commands=("pytest",))
    assert fates(store, rule) == [[("untested", "ran"), ("held", "stopped-by-guard")]]


def test_a_piece_of_a_file_does_not_show_what_the_whole_lacks(store):
    script = str(store.project / "a.sh")
    Conversation(store, "edit").use("Edit", file_path=script, old_string="a", new_string="b")
    Conversation(store, "write").writes(script, "ls")
    rule = Rule("a", RuleKind.REQUIRE_TEXT, paths=("*.sh",), text="set -e", whole_file=True)
    assert fates(store, rule) == [[("write", "ran")]]
