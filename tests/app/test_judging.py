from threading import Barrier

import pytest

from fake_reader import Quoting, only_subject
from memtriage.app.judging import MAX_AT_ONCE, MAX_ROUNDS, Judging
from memtriage.app.workspace import Workspace
from memtriage.claude.print_replies import Reply

NONSENSE = Reply(problem="Nonsense.", may_ask_others=True)


class Reader:
    def __init__(self, reply=lambda prompt, cancelled: None):
        self.reply, self.prompts = reply, []

    def ask(self, system, prompt, schema, cancelled):
        self.prompts.append(prompt)
        return self.reply(prompt, cancelled) or Reply({"quotes": []})


@pytest.fixture
def workspace(shop):
    return Workspace.open(shop.project)


def judged(workspace, texts, reader, **options):
    with only_subject(Quoting(texts)):
        return Judging(workspace, reader, **options).run()


def test_answers_open_new_questions_and_each_is_stored_as_it_arrives(workspace):
    seen = []

    def note(progress):
        seen.append((progress.answered, progress.total, len(workspace.readings.load())))

    judged(workspace, ["a then:b"], Reader(), on_progress=note)
    assert seen == [(0, 1, 0), (1, 1, 1), (1, 2, 1), (2, 2, 2)]


def test_the_rounds_are_bounded(workspace):
    outcome = judged(workspace, [" then:".join("abcdefghij")], Reader())
    assert outcome.answered == outcome.total == MAX_ROUNDS


def test_a_question_that_failed_is_not_sent_again_and_the_others_go_on(workspace):
    reader = Reader(lambda prompt, cancelled: NONSENSE if prompt == "bad" else None)
    outcome = judged(workspace, ["bad", "bad", "a then:b"], reader)
    assert sorted(reader.prompts) == ["a then:b", "b", "bad"]
    assert (outcome.answered, outcome.failed, outcome.problems) == (2, 1, ("Nonsense.",))


def test_several_questions_are_under_way_at_once(workspace):
    together = Barrier(MAX_AT_ONCE, timeout=60)

    def reply(prompt, cancelled):
        together.wait()

    texts = [f"text {n}" for n in range(2 * MAX_AT_ONCE)]
    assert judged(workspace, texts, Reader(reply)).answered == len(texts)


def test_cancelling_sends_nothing_more(workspace):
    def reply(prompt, cancelled):
        if prompt != "a":
            assert cancelled.wait(60)
            return Reply()
        return None

    reader = Reader(reply)
    judging = Judging(workspace, reader, lambda progress: progress.answered and judging.cancel())
    with only_subject(Quoting(list("abcdefg"))):
        outcome = judging.run()
    assert (outcome.is_cancelled, outcome.answered, outcome.failed) == (True, 1, 0)
    assert len(reader.prompts) == MAX_AT_ONCE


def test_one_question_can_be_asked_alone(workspace):
    subject, reader = Quoting(["open"]), Reader()
    with only_subject(subject):
        Judging(workspace, reader).ask(subject.question("The password: Vq7mK2xw9Lp4"))
    [prompt] = reader.prompts
    assert prompt.startswith("The password")
    assert "Vq7mK2" not in prompt
    assert len(workspace.readings.load()) == 1
