"""If one of these fails after a change to the demo's memos, record again: see CONTRIBUTING.md."""

import pytest

from memtriage.app import demo_reading
from memtriage.app.demo import demo_workspace
from memtriage.app.judging import open_questions
from memtriage.checks.finding import Basis


@pytest.fixture
def demo(home, monkeypatch):
    monkeypatch.setattr(demo_reading, "STEP_SECONDS", 0)
    workspace = demo_workspace(home / "demo")
    demo_reading.Replay(workspace, lambda progress: None).run()
    workspace.reload()
    return workspace


def test_the_recording_answers_every_question_about_the_demo(demo):
    assert open_questions(demo.memory) == []


def test_the_recording_shows_each_kind_of_reading(demo):
    read = {finding.check for finding in demo.check() if finding.basis is Basis.READING}
    assert read >= {"duplicate", "conflict", "over-general", "perishable"}


def test_the_recording_does_not_cover_a_changed_memo(demo):
    path = demo.places.memory / "no-barrel-files.md"
    path.write_bytes(path.read_bytes() + b"\nThey slow the build down.\n")
    demo.reload()
    assert open_questions(demo.memory)


def test_a_cancelled_replay_stops(home, monkeypatch):
    monkeypatch.setattr(demo_reading, "STEP_SECONDS", 0)
    workspace = demo_workspace(home / "demo")
    replay = demo_reading.Replay(workspace, lambda progress: progress.answered and replay.cancel())
    assert replay.run().is_cancelled
    assert 0 < len(workspace.readings.load()) < len(demo_reading.recorded_readings())
