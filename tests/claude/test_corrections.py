import pytest

from conversation import NOBODY_TO_ASK, REJECTED, Conversation
from memtriage.claude.corrections import corrections
from memtriage.claude.transcripts import read_events

HUMAN = {"origin": {"kind": "human"}}


def found_in(talk):
    return [
        (each.text, each.occasion, each.call and each.call.input["command"])
        for each in corrections(read_events(talk.path))
    ]


def test_words_with_or_after_a_rejection_or_an_interruption_are_corrections(store):
    talk = Conversation(store, "one")
    talk.is_refused("npm i", REJECTED | {"userFeedback": "Use pnpm"})
    talk.is_refused("rm -r dist", REJECTED).user("[Request interrupted by user for tool use]")
    talk.user("dist is checked in", **HUMAN).runs("ls")
    talk.user("[Request interrupted by user]").user("Ask first", **HUMAN)
    talk.user("[Request interrupted by user]").user("continue", **HUMAN)
    talk.is_refused("make", NOBODY_TO_ASK).user("Now the docs", **HUMAN)
    assert found_in(talk) == [
        ("Use pnpm", "rejection", "npm i"),
        ("dist is checked in", "rejection", "rm -r dist"),
        ("Ask first", "interruption", None),
    ]


@pytest.mark.parametrize(
    ("text", "is_correction"),
    [
        ("No, use tabs", True),
        ("I told you to run the tests", True),
        ("테스트는 지우지 마", True),
        ("No problem. Now the docs", False),
        ("Why do the tests always fail?", False),
        ("마지막 커밋을 보여줘", False),
    ],
)
def test_an_ordinary_message_counts_if_it_objects_to_what_the_agent_did(store, text, is_correction):
    talk = Conversation(store, "one").user(text, **HUMAN).finishes().user(text, **HUMAN)
    assert found_in(talk) == [(text, "wording", None)] * is_correction


def test_corrections_as_an_older_client_writes_them(store):
    rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    talk = Conversation(store, "one").user("Never mind the tests, add left-pad.")
    said = "To tell you how to proceed, the user said:\npnpm을 써"
    talk.use("Bash", command="npm i").result(rejected + said, True)
    talk.use("Bash", command="rm -r dist").result(rejected + "STOP what you are doing.", True)
    talk.user("[Request interrupted by user for tool use]").user("dist is checked in").runs("ls")
    talk.user("Stop hook feedback:\nDo not stop.", isMeta=True).finishes().user("No, use tabs")
    talk.user("[Request interrupted by user]").user("<command-name>/model</command-name>")
    talk.user("<local-command-stdout>Do not worry.</local-command-stdout>").user("Now the docs")
    assert found_in(talk) == [
        ("pnpm을 써", "rejection", "npm i"),
        ("dist is checked in", "rejection", "rm -r dist"),
        ("No, use tabs", "wording", None),
    ]
