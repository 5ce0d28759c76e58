import shlex
import sys

import pytest

from second_round import SecondRound, rewriting, too_broad
from support import memo

EDIT = "import sys; p = sys.argv[1]; t = open(p).read(); open(p, 'w').write(t.replace('dr', 'cr'))"


@pytest.fixture(autouse=True)
def read(store):
    store.memos({"a.md": memo("Skip the linter.")})
    round_ = SecondRound(store, {"a.md": too_broad("Skip the linter")})
    round_.answer(rewrites=rewriting("linter.", "linter in drafts."))


def test_fix_shows_the_diff_of_what_it_writes(store, run):
    assert "+Skip the linter in drafts." in run("fix", "over-general", "a.md", "--choice", 1).out
    assert store.read("a.md") == memo("Skip the linter in drafts.")


def test_fix_lets_the_user_edit_it(store, run, monkeypatch):
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", EDIT]))
    assert run("fix", "over-general", "a.md", "--choice", 1, "--edit").code == 0
    assert store.read("a.md") == memo("Skip the linter in crafts.")


def test_a_fix_without_a_text_cannot_be_edited(run):
    assert "no text to edit" in run("fix", "over-general", "a.md", "--choice", 3, "--edit").err
