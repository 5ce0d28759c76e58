import json
from pathlib import Path

import pytest

from fake_reader import Quoting, only_subject
from memtriage.app.conversation_files import LINE_BREAK

ASK, TAKE = ("judge", "--questions", ":conversation"), ("judge", "--answers", ":conversation")
LONG = "긴 줄 and words " * 1000


@pytest.fixture
def question(shop, run):
    with only_subject(Quoting([f"{LONG}then:again"])):
        yield Path(run(*ASK).out.splitlines()[-1])


def answer(question, text='{"quotes": []}'):
    path = Path(question.read_text("utf-8").splitlines()[-1].removeprefix("Write the answer to "))
    path.write_text(text, "utf-8")
    return path


def test_a_question_is_whole_in_short_lines_outside_the_project(shop, question):
    text = question.read_text("utf-8")
    assert max(map(len, text.split("\n"))) < 2000
    assert LONG in text.replace(LINE_BREAK, "")
    assert not question.is_relative_to(shop.project)


def test_the_two_commands_repeat_until_none_is_open(question, run):
    answer(question, "\ufeff" + json.dumps({"quotes": ["긴 줄"]}, indent=2))
    assert "1 question open" in run(*TAKE).out
    [second] = map(Path, run(*ASK, "--json").json["files"])
    answer(second)
    assert run(*TAKE, "--json").json == {
        "answered": 1,
        "dropped": 0,
        "open": 0,
        "left_out": 0,
        "causes": [],
    }
    assert "No question is open" in run(*ASK).out
    assert not list(question.parent.iterdir())


def test_a_missing_or_broken_answer_is_named_and_kept(question, run):
    assert "No answer has been written" in run(*TAKE).err
    path = answer(question, '{"quotes": [')
    assert path.name in run(*TAKE).err
    assert path.exists()


def test_a_purge_deletes_the_questions(question, run):
    run("history", "--purge")
    assert not question.exists()
