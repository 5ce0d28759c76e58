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
