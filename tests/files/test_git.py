import pytest

from memtriage.files.deleted_paths import Lineage
from memtriage.memory import evidence, recency
from support import git, memo

SETTINGS = {
    "submodule.recurse": "true",
    "grep.column": "true",
    "grep.patternType": "perl",
    "color.ui": "always",
    "color.grep": "always",
    "core.quotePath": "true",
    "diff.renames": "false",
    "diff.orderFile": "missing",
    "log.showSignature": "true",
    "log.follow": "true",
    "i18n.logOutputEncoding": "UTF-16",
    "format.pretty": "oneline",
}


@pytest.mark.parametrize("setting", [*SETTINGS, "GIT_DIR", "GIT_LITERAL_PATHSPECS"])
def test_answers_do_not_depend_on_the_configuration(store, monkeypatch, setting):
    store.files({"src/장바구니.py": "def load_basket(): ...\n"}).commit()
    git(store.project, "mv", "src/장바구니.py", "src/바구니.py")
    store.commit("이름")
    store.memos({"a.md": memo("Call `load_basket` first.")})
    if setting in SETTINGS:
        git(store.project, "config", setting, SETTINGS[setting])
    else:
        monkeypatch.setenv(setting, "1")
    memory = store.memory()
    [claim] = evidence.search(memory, memory.entry("a.md"))
    assert claim.hits == ("src/바구니.py:1",)
    assert Lineage(store.project).departure("src/장바구니.py").new_path == "src/바구니.py"
    commits = recency.commits_after(memory, 10**9, store.project / "memory-bank")
    assert [commit.subject for commit in commits] == ["이름", "work"]
