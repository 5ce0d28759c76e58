"""The reader's stored questions and readings may be damaged. No command crashes on them."""

import json

import pytest

from fake_reader import FakeClient
from faults.harness import LOOKING, crashes
from faults.test_damage import DAMAGES, retyped
from memtriage.app.workspace import Workspace

ALL_DAMAGES = DAMAGES | {f"null at depth {n}": retyped(None, n) for n in (2, 3, 4, 5)}
JUDGING = [["judge"], ["judge", "--dry-run"], ["judge", "--reader", "claude"]]


def answer_to(question):
    """Call each entry perishable, and the first two duplicates."""
    lines = question["prompt"].splitlines()
    cards = [json.loads(line) for line in lines if line.startswith("{")]
    claim = {"reason": "Scripted.", "sure": True}
    quotes = {card["id"]: card["text"][:20] for card in cards}
    entries = [
        {"id": name, "quote": quote, "tier": "on-demand", **claim}
        | {"perishable": {"quotes": [quote], "whole": False, **claim}}
        for name, quote in quotes.items()
    ]
    pair = {"a": "e1", "b": "e2", "quote_a": quotes["e1"], "quote_b": quotes["e2"], **claim}
    return {"entries": entries, "pairs": [pair | {"relation": "duplicate", "newer": "a"}]}


@pytest.mark.parametrize("file", ["asked.json", "readings.json"])
@pytest.mark.parametrize("name", ALL_DAMAGES)
def test_damage_is_passed_over_and_a_purge_mends_it(shop, run, home, monkeypatch, name, file):
    FakeClient(home / "bin", monkeypatch)
    questions, answers = home / "questions.jsonl", home / "answers.jsonl"
    exchange = [["judge", "--questions", questions], ["judge", "--answers", answers, "--json"]]
    run(*exchange[0])
    question = json.loads(questions.read_bytes())
    answers.write_text(json.dumps({"id": question["id"], "answer": answer_to(question)}))
    assert run(*exchange[1]).json["answered"] == 1

    path = Workspace.open(shop.project).state_folder / "readings" / file
    if damage := ALL_DAMAGES[name]:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
        path.mkdir()
    assert crashes(run, [*LOOKING[:4], exchange[1], *JUDGING, *exchange]) == []

    assert run("history", "--purge").code == run(*exchange[0]).code == 0
    assert run(*exchange[1]).json["answered"] == 1
