import pytest

from memtriage.judge.guesses.symptom import symptom_text


@pytest.mark.parametrize(
    ("symptom", "printed"),
    [
        ("`make serve` fails with `listen EADDRINUSE`", "listen EADDRINUSE"),
        ("The agent tried `kill -9 1`", ""),
        ("`make serve` fails and prints nothing", ""),
    ],
)
def test_a_command_is_not_taken_for_its_output(symptom, printed):
    assert symptom_text(f"Stop the old server.\n\n**Symptom:** {symptom}") == printed
