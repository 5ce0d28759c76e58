import pytest

from memtriage.app.first_load import MIN_FILES_TO_CACHE
from memtriage.app.workspace import Workspace
from memtriage.files import document

VALUE = "Hv4nRt8Wc2Ls"


@pytest.fixture
def large(store):
    memos = {f"m{n}.md": f"Fact {n}.\n" for n in range(MIN_FILES_TO_CACHE)}
    return store.memos(memos | {"a.md": f"Type {VALUE}.\n"})


def shown(store):
    return Workspace.open(store.project).memory.entry("a.md").body


def test_only_changed_files_are_searched_again(large, monkeypatch):
    assert VALUE in shown(large)
    large.memos({"m1.md": f"password: {VALUE}\n"})
    searched, search = [], document.find_secrets
    monkeypatch.setattr(
        document, "find_secrets", lambda text: searched.append(text) or search(text)
    )
    assert VALUE not in shown(large)
    assert VALUE not in shown(large)
    assert not [text for text in searched if text.startswith("Fact")]


@pytest.mark.parametrize("damage", [[], "x", {"version": 1}, {"version": 2, "stamps": [[]]}])
def test_a_damaged_cache_hides_no_secret(large, damage):
    large.memos({"m1.md": f"password: {VALUE}\n"})
    Workspace.open(large.project).cache.put("clean", damage)
    assert VALUE not in shown(large)
