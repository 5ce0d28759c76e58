import pytest

from memtriage.app import first_load
from memtriage.app.workspace import Workspace
from memtriage.files import document

VALUE = "Hv4nRt8Wc2Ls"


@pytest.fixture
def facts(store):
    memos = {f"m{n}.md": f"Fact {n}.\n" for n in range(5)}
    return store.memos(memos | {"a.md": f"Type {VALUE}.\n"})


def shown(store):
    return Workspace.open(store.project).memory.entry("a.md").body


def test_only_changed_files_are_searched_again(facts, monkeypatch):
    assert VALUE in shown(facts)
    facts.memos({"m1.md": f"password: {VALUE}\n"})
    searched, search = [], document.find_secrets
    monkeypatch.setattr(
        document, "find_secrets", lambda text: searched.append(text) or search(text)
    )
    assert VALUE not in shown(facts)
    assert VALUE not in shown(facts)
    assert not [text for text in searched if text.startswith("Fact")]


@pytest.mark.parametrize(
    "damage", [[], "x", {"version": 1}, first_load._VERSIONS | {"checksums": [[]]}]
)
def test_a_damaged_cache_hides_no_secret(facts, damage):
    facts.memos({"m1.md": f"password: {VALUE}\n"})
    Workspace.open(facts.project).cache.put("clean", damage)
    assert VALUE not in shown(facts)


def test_an_edit_that_keeps_the_size_and_the_times_is_searched(facts, run, monkeypatch):
    monkeypatch.setattr(document, "stamp_of", lambda status: (1, 1, status.st_size, 1))
    facts.memos({"m1.md": f"keyboard: {VALUE}\n"})
    assert "secret" not in run("check").out
    facts.memos({"m1.md": f"password: {VALUE}\n"})
    assert "secret" in run("check").out


def test_what_another_version_of_the_finder_found_clean_is_searched_again(facts, monkeypatch):
    facts.memos({"m1.md": f"password: {VALUE}\n"})
    with monkeypatch.context() as older:
        older.setattr(document, "find_secrets", lambda text: [])
        older.setitem(first_load._VERSIONS, "finder", 0)
        assert VALUE in shown(facts)
    assert VALUE not in shown(facts)
