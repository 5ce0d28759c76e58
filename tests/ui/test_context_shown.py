"""An entry's context stands wherever the entry is shown."""

from datetime import date

import pytest

from driving import driving
from support import write

RULE = """---
paths: ["infra/**"]
---
# Betrieb

## Tests

The suite currently has 412 tests, all passing.
"""


@pytest.fixture
def scoped(store):
    store.files({".claude/rules/betrieb.md": RULE})
    return store


def test_the_command_line_gives_the_context(scoped, run):
    scoped.files({"CLAUDE.md": "# Shop\n\n## Prüfen\n\nRun the suite of tests before a commit.\n"})
    context = {"under": ["Betrieb"], "paths": ["infra/**"]}
    assert context in [entry["context"] for entry in run("list", "--json").json["entries"]]
    assert run("similar", "CLAUDE.md#prüfen", "--json").json["similar"][0]["context"] == context
    [finding] = run("check", "--only", "perishable", "--json").json["findings"]
    assert finding["contexts"] == {finding["entries"][0]: context}
    for words in (["list"], ["check"], ["similar", "CLAUDE.md#prüfen"]):
        assert "under Betrieb; paths: infra/**" in run(*words).out


async def test_the_row_the_preview_and_the_four_questions_give_the_context(store):
    write(
        store.folder, {"MEMORY.md": "# Memory\n\n## Regeln\n\n### Niemals tun\n\nLogs löschen.\n"}
    )
    async with driving(store) as app:
        await app.press("1")
        assert "Regeln › Niemals tun" in app.screen
        assert "under Memory › Regeln" in app.text
        await app.press("p")
        assert "under Memory › Regeln" in app.text


async def test_two_entries_side_by_side_each_have_their_context(scoped):
    scoped.files({"CLAUDE.md": "# Shop\n\n## Prüfen\n\nRun the suite of tests before a commit.\n"})
    async with driving(scoped) as app:
        await app.go_to("CLAUDE.md#prüfen")
        await app.press("c", "enter")
        assert "under Shop under Betrieb; paths: infra/**" in app.text


async def test_a_card_and_the_pair_report_give_the_context(scoped, home):
    async with driving(scoped) as app:
        await app.type("TLeft\nRight\n")
        assert "under Betrieb; paths: infra/**" in app.text
        await app.press("x", "full_stop", "enter", "enter")
    report = (home / f"memory-review-{date.today()}.md").read_text()
    assert "under Betrieb; paths: infra/**" in report
