import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from fake_reader import Quoting, only_subject
from memtriage.app import stored_readings
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from support import write

SUBJECT = Quoting([])


@pytest.fixture
def workspace(shop):
    with only_subject(SUBJECT):
        yield Workspace.open(shop.project)


def read(workspace, text):
    question = SUBJECT.question(text)
    workspace.readings.note_asked([question])
    return workspace.readings.take(workspace.memory, [(question.id, {"quotes": [text]})])


def test_readings_outlast_the_process_and_count_as_a_change(workspace, shop):
    read(workspace, "a")
    assert Workspace.open(shop.project).memory.readings == {"a": {"quotes": ["a"]}}
    assert workspace.reload()
    assert not workspace.reload()
    assert (workspace.state_folder / "readings").stat().st_mode & 0o077 == 0


def test_the_oldest_are_forgotten_past_the_limit(workspace, monkeypatch):
    monkeypatch.setattr(stored_readings, "MAX_READINGS", 2)
    for text in "abac":
        read(workspace, text)
    assert list(workspace.readings.load()) == ["a", "c"]


def test_two_writers_lose_nothing(workspace):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: read(workspace, text), "abcdefgh"))
    assert sorted(workspace.readings.load()) == list("abcdefgh")


def test_a_newer_version_is_not_overwritten(workspace):
    newer = json.dumps({"version": 2, "items": {"a": {}}})
    write(workspace.state_folder, {"readings/readings.json": newer})
    assert workspace.readings.load() == {}
    with pytest.raises(Refusal, match="upgrade"):
        read(workspace, "b")
    assert (workspace.state_folder / "readings/readings.json").read_text() == newer


def test_purging_removes_readings_and_questions(workspace, run):
    read(workspace, "a")
    assert run("history", "--purge").code == 0
    assert not (workspace.state_folder / "readings").exists()
    late = workspace.readings.take(workspace.memory, [(SUBJECT.question("a").id, {"quotes": []})])
    assert (late.readings, late.dropped) == ({}, ["no question with its id was asked"])
