import json

from conversation import Conversation
from memtriage.guards.replay import replay
from memtriage.guards.rule import Rule, RuleKind

TOKEN = "ghp_" + "a8Xk2LmQ9zTb4Wc7Ye1Rf5Ug3Hj6Nd0PsVoB"
NPM = Rule("npm", RuleKind.FORBID_COMMAND, commands=("npm install",))


def replayed(store, rule, *calls):
    lines = [
        {
            "type": "assistant",
            "timestamp": f"2026-03-0{day}T10:00:00Z",
            "cwd": str(store.project),
            "message": {"content": [{"type": "tool_use", "name": tool, "input": given}]},
        }
        for day, (tool, given) in enumerate(calls, 1)
    ]
    (store.folder.parent / "a.jsonl").write_text("\n".join(["{odd", *map(json.dumps, lines)]))
    return replay(store.memory(), rule)


def test_commands_show_newest_first_with_secrets_masked(store):
    commands = ["npm i", "pnpm install", f"GH={TOKEN} npm install\nls", 7]
    calls = [("Bash", {"command": command}) for command in commands]
    past = replayed(store, NPM, *calls, ("Read", {"file_path": "a"}))
    assert past.summary == "It would have stopped 2 of 4 commands."
    assert past.stopped[0].startswith("2026-03-03  GH=")
    assert past.stopped[0].endswith("npm install ⏎ ls")
    assert TOKEN[4:] not in past.stopped[0]
    assert past.stopped[1] == "2026-03-01  npm i"


def test_a_file_rule_counts_edits(store):
    rule = Rule("log", RuleKind.FORBID_TEXT, paths=("*.js",), text="console.log")
    path = str(store.project / "a.js")
    past = replayed(
        store,
        rule,
        ("Write", {"file_path": path, "content": "console.log(1)"}),
        ("Edit", {"file_path": path, "old_string": "console.log(1)", "new_string": "f()"}),
        ("Bash", {"command": "ls"}),
    )
    assert (past.total, past.stopped) == (2, (f"2026-03-01  Write {path}",))


def test_no_transcripts(store):
    assert "hold no command" in replay(store.memory(), NPM).summary


def test_a_symptom_is_looked_for_in_outputs(store):
    talk = Conversation(store, "a").runs("npm start", "EADDRINUSE").runs("echo EADDRINUSE", "ok")
    talk.resumed(store, "b").use("Monitor", command="npm start").result("ready")
    past = replay(store.memory(), Rule("port", RuleKind.ON_SYMPTOM, text="EADDRINUSE"))
    assert past.summary == "It would have shown the memo after 1 of 3 commands."


def test_a_rule_on_finishing_counts_turns(store):
    Conversation(store, "a").finishes().writes(store.project / "a.py").finishes()
    past = replay(store.memory(), Rule("tests", RuleKind.BEFORE_STOP, commands=("pytest",)))
    assert past.summary == "It would have stopped 1 of 2 finished turns."


def test_a_rule_on_a_tool_sees_its_input(store):
    talk = Conversation(store, "a").use("mcp__db__query", sql="DROP TABLE a").result()
    talk.use("mcp__db__query", sql="SELECT 1").result()
    rule = Rule("db", RuleKind.FORBID_TOOL, tools=("mcp__db",), text="DROP")
    [stopped] = replay(store.memory(), rule).stopped
    assert stopped.endswith("mcp__db__query")


def test_a_failed_run_does_not_meet_a_condition(store):
    rule = Rule("push", RuleKind.FORBID_COMMAND, commands=("git push",), after=("pytest",))
    talk = Conversation(store, "a")
    talk.use("Bash", command="pytest && git push first").result("Exit code 1", True)
    talk.runs("git push second").runs("pytest").runs("git push third")
    [stopped] = replay(store.memory(), rule).stopped
    assert stopped.endswith("git push second")
