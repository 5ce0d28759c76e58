import pytest

from memtriage.base.errors import Refusal
from memtriage.memory import state
from memtriage.memory.state import queued
from support import write

HEADER = '{"format": "memtriage-queue", "version": 2}\n'
RECORD = '{"id": "배포.md"}\n'


def with_queue(store, text):
    write(store.folder, {".memtriage/queue.jsonl": text})
    return store.memory()


def test_a_new_file_names_its_format(store):
    assert state.changed(store.memory(), "queue", add=[{"id": "배포.md"}]) == HEADER + RECORD


def test_the_file_goes_with_its_last_record(store):
    memory = with_queue(store, HEADER + RECORD)
    assert state.changed(memory, "queue", remove=lambda record: True) is None


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_file_saved_on_windows_keeps_its_form(store, version):
    saved = "\ufeff" + (HEADER + RECORD).replace("\n", "\r\n")
    memory = with_queue(store, saved.rstrip().replace("2", version))
    assert list(queued(memory)) == ["배포.md"]
    assert state.changed(memory, "queue", add=[{"id": "b"}]) == saved + '{"id": "b"}\r\n'


@pytest.mark.parametrize("damage", ['{"id": "cut', "<<<<<<< HEAD", "[1]", "[" * 5_000], ids=len)
def test_a_damaged_line_is_named_passed_over_and_kept(store, damage):
    memory = with_queue(store, f"{HEADER}{damage}\n{RECORD}")
    assert list(queued(memory)) == ["배포.md"]
    assert "line 2" in state.problem(memory.documents[state.state_path(memory, "queue")])
    assert state.changed(memory, "queue", remove=lambda record: True) == f"{HEADER}{damage}\n"


def test_a_record_with_the_wrong_type_is_passed_over(store):
    assert queued(with_queue(store, HEADER + '{"id": [1]}\n')) == {}


def test_a_newer_file_is_neither_read_nor_changed(store):
    memory = with_queue(store, HEADER.replace("2", "3") + RECORD)
    assert queued(memory) == {}
    with pytest.raises(Refusal, match="newer memtriage"):
        state.changed(memory, "queue", add=[{"id": "b"}])
