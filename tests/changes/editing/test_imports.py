import pytest


def rule_text(store):
    [path] = (store.project / ".claude" / "rules").glob("*.md")
    return path.read_text()


def test_an_import_keeps_its_lead_in_and_is_not_restored_as_a_second_import(store, run):
    text = "## Niemals tun\n\n**Nur unter Windows:**\n\n- Pfade kürzen, siehe @docs/win.md\n"
    store.files({"CLAUDE.md": text, "docs/win.md": "Kurz.\n"})
    [entry] = [entry for entry in store.memory().entries if "Pfade" in entry.body]
    assert run("move", entry.id, "archive").code == 0
    assert (store.project / "CLAUDE.md").read_text() == text.replace("Pfade kürzen, siehe ", "")
    [entry] = [entry for entry in store.memory().entries if "Pfade" in entry.body]
    assert run("move", entry.id, "rules", "--share").code == 0
    assert "siehe `@docs/win.md`" in rule_text(store)


def test_a_mention_in_a_memo_does_not_become_an_import(store, run):
    store.memos({"a.md": "Ask @team, and read @notes.md. Not `@b.md`.\n"})
    assert run("move", "a.md", "rules", "--share").code == 0
    assert "Ask @team, and read `@notes.md`. Not `@b.md`." in rule_text(store)


@pytest.mark.parametrize("form", ["_@{}_", "[@{}](https://example.com)", "@{}#part", "**@{}**"])
def test_edits_know_every_form_that_loads(store, run, form):
    line = f"- Shorten paths as {form.format('win.txt')} says\n"
    store.files({"CLAUDE.md": line, "win.txt": "Short.\n"}).memos({"a.md": line})
    assert "win.txt" in run("loads").out
    [rule] = [entry for entry in store.memory().entries if entry.path.name == "CLAUDE.md"]
    assert run("move", rule.id, "archive").code == 0
    assert (store.project / "CLAUDE.md").read_text() == "- @win.txt\n"
    assert run("move", "a.md", "rules", "--share").code == 0
    assert form.replace("@{}", "`@win.txt`") in rule_text(store)
