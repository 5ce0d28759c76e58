import pytest

from conversation import DENIED_BY_RULE, NOBODY_TO_ASK, REJECTED, Conversation
from memtriage.claude.reads import scan
from memtriage.claude.transcript_files import conversations
from memtriage.claude.transcripts import Outcome, conversation_events, read_events


def test_each_call_has_its_outcome(store):
    talk = Conversation(store, "a", branch="결제").runs("ls", "a.txt")
    talk.use("Bash", command="make").result("Exit code 3\nno target", True)
    talk.is_denied("npm i", "use-pnpm-1a2b").is_refused("rm x", DENIED_BY_RULE)
    talk.is_refused("git push", REJECTED | {"userFeedback": "먼저 테스트해"})
    talk.is_refused("touch x", NOBODY_TO_ASK)
    talk.is_refused("sleep 9", REJECTED | {"toolCallEnded": "stopped_during_run"})
    talk.use("Bash", command="pending")
    calls = read_events(talk.path)
    assert [call.outcome for call in calls] == [
        *("succeeded", "failed", "denied-by-hook", "denied-by-rule"),
        *("rejected", "unanswered", "interrupted", "unknown"),
    ]
    assert [call.was_stopped for call in calls] == [False] * 2 + [True] * 4 + [False] * 2
    assert (calls[0].output, calls[0].branch, calls[1].exit_code) == ("a.txt", "결제", 3)
    assert calls[2].guards == {"use-pnpm-1a2b": "deny"}
    assert calls[4].feedback == "먼저 테스트해"


def test_an_older_client_tells_of_a_denial_only_in_words(store):
    talk = Conversation(store, "a")
    for error in ("Guard pnpm: Do not.", "Permission to use Bash with command ls has been denied."):
        talk.use("Bash", command="ls").result(error, True)
    talk.use("Bash", command="ls").result("Exit code 1\nGuard printed: by a command", True)
    assert [(call.outcome, call.guards) for call in read_events(talk.path)] == [
        ("denied-by-hook", {"pnpm": "deny"}),
        ("denied-by-rule", {}),
        ("failed", {}),
    ]


def test_a_refused_input_has_not_run(store):
    talk = Conversation(store, "a", branch="HEAD").use("Edit", file_path="gone")
    talk.result("<tool_use_error>File does not exist.</tool_use_error>", True)
    [call] = read_events(talk.path)
    assert (call.outcome, call.has_run, call.branch) == (Outcome.INVALID, False, "")


def test_a_guard_is_named_only_by_a_hook(store):
    talk = Conversation(store, "a").runs("cat log", "Guard printed: by a command")
    talk.is_asked_about("git push", "push").result()
    talk.use("Bash", command="ls").hook_says(additionalContext="Guard a: x\n\nGuard b: y").result()
    talk.finishes().user("Stop hook feedback:\nGuard tests: Run them.", isMeta=True)
    assert [event.guards for event in read_events(talk.path)] == [
        {},
        {"push": "ask"},
        {"a": "remind", "b": "remind"},
        {"tests": "deny"},
    ]


def test_only_what_a_person_typed_is_a_prompt(store):
    talk = Conversation(store, "a").user("Use pnpm!", origin={"kind": "human"})
    talk.user("A task has ended.", origin={"kind": "task-notification"})
    talk.user("A summary.", isCompactSummary=True).user("Never do that.", isMeta=True)
    talk.user("<local-command-stdout>Compacted</local-command-stdout>").user("No origin.")
    talk.user("Search the code.", isSidechain=True)
    talk.user([{"type": "text", "text": "[Request interrupted by user for tool use]"}])
    talk.user([{"type": "image"}, {"type": "text", "text": "Look."}], origin={"kind": "human"})
    events = read_events(talk.finishes().path)
    assert [(type(event).__name__, getattr(event, "text", "")) for event in events] == [
        ("Prompt", "Use pnpm!"),
        ("Prompt", "No origin."),
        ("Interruption", ""),
        ("Prompt", "Look."),
        ("Answer", "Done."),
    ]


def test_misshapen_lines_are_skipped(store):
    talk = Conversation(store, "a").line("user").line("assistant", message={"content": [7]})
    talk.user(None).use("Bash", command="ls").line(
        "attachment", attachment={"type": "hook_success"}
    )
    talk.result("ok")
    with talk.path.open("ab") as file:
        file.write(b'[{"type":"user"}]\n{"type":"user","\xff\n{"type":"assistant","mess')
    assert [call.outcome for call in read_events(talk.path)] == [Outcome.SUCCEEDED]


def test_a_conversation_includes_its_agents_in_order(store):
    Conversation(store, "a", 3).runs("first")
    Conversation(store, "a", 1).runs("last")
    Conversation(store, "a", 2.5, agent="agent-1").runs("by an agent")
    Conversation(store, "a", 2, agent="workflows/run/agent-2").runs("in a workflow")
    [paths] = conversations(store.memory().places).values()
    commands = [call.input["command"] for call in conversation_events(paths)]
    assert commands == ["first", "by an agent", "in a workflow", "last"]


def readers(store):
    reads, _ = scan(store.memory().places, None)
    return {name: len(days) for name, days in reads.days.items()}


@pytest.mark.parametrize(
    "command",
    [
        "cd {folder} && cat 'my memo.md'",
        'cd "{folder}/.."; (cd memory && head -5 my\\ memo.md)',
        'cat "$HOME"/{from_home}/"my memo.md" | wc',
    ],
)
def test_a_shell_read_is_a_use(store, home, command):
    command = command.format(folder=store.folder, from_home=store.folder.relative_to(home))
    Conversation(store, "a").runs(command).runs("cat other.md")
    assert readers(store) == {"my memo.md": 1}


def test_recall_monitor_and_workflow_agents_use_memos(store):
    Conversation(store, "a").recalls(store.folder / "a.md").resumed(store, "fork")
    Conversation(store, "b").use("Monitor", command=f"tail -f {store.folder}/b.md")
    agent = Conversation(store, "c", agent="workflows/run/agent-1")
    agent.use("Read", file_path=str(store.folder / "c.md"))
    assert readers(store) == {"a.md": 1, "b.md": 1, "c.md": 1}
