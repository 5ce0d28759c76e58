"""The checks that read a whole log: `log-rewritten` and `secret`."""

import shutil
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtriage.app.workspace import Workspace
from memtriage.checks.dismissals import dismissal
from memtriage.work import log_audit, masked_log
from memtriage.work.log_changes import compare
from support import git, tree

A, B, C, D = (f"[2026-05-01 09:0{n}] [NOTE] 단계 {n}\n" for n in range(4))
LEAK = "[2026-05-01 10:00] [NOTE] password: plum47tree, pw: fig9!\n"
AGAIN = "[2026-05-01 10:05] [NOTE] Typed plum47tree at the prompt\n"


def look(store, text=None, check="log-rewritten"):
    if text is not None:
        store.files({"work/search/log.md": text})
    return Workspace.open(store.project).check([check])


@pytest.mark.parametrize("witness", ["git", "memtriage"])
@pytest.mark.parametrize(
    ("text", "difference"),
    [
        (A + C, [f"line 2: - {B}"]),
        (A + D + C, [f"line 2: - {B}", f"line 2: + {D}"]),
        (A + B + D, [f"line 3: - {C}", f"line 3: + {D}"]),
        (A + D + B + C, [f"line 2: + {D}"]),
        (B + A + C, [f"line 1: - {A}", f"line 2: + {A}"]),
        ("", [f"line 1: - {line}" for line in (A, B, C)]),
    ],
)
def test_the_difference_is_shown(store, witness, text, difference):
    if witness == "git":
        store.files({"work/search/log.md": A + B + C}).commit()
    else:
        assert look(store, A + B + C) == []
    [finding] = look(store, text)
    assert finding.entries == ("work/search",)
    assert witness in finding.message
    assert list(finding.evidence) == [line.strip() for line in difference]


@pytest.mark.parametrize(
    "text",
    [A + B + C, (A + B).replace("\n", "\r\n"), "\ufeff" + normalize("NFD", A + B), A + B.strip()],
)
def test_appending_and_saving_in_another_form_are_no_rewrite(store, text):
    look(store, A + B)
    store.commit()
    assert look(store, text) == []


def test_a_half_written_line_may_be_finished(store):
    look(store, A + B[:20])
    assert look(store, A + B + C) == []


@given(*[st.lists(st.sampled_from("abc"), max_size=7)] * 2)
def test_only_growth_passes_and_putting_the_lines_back_ends_it(old, new):
    changes, kept = compare([*old, ""], [*new, ""])
    assert bool(changes) == (new[: len(old)] != old)
    assert kept[: len(old)] == old


def test_it_stays_through_a_commit_until_the_lines_are_back(store):
    store.files({"work/search/log.md": A + B + C}).commit()
    assert look(store, A + C)
    store.commit()
    assert look(store, A + C + D)
    store.files({"work/search/log.md": A + B + C + D}).commit()
    assert look(store) == []


def test_a_dismissal_outlasts_appends_but_not_another_rewrite(store):
    look(store, A + B)
    [finding] = look(store, B)
    workspace = Workspace.open(store.project)
    workspace.apply(dismissal(workspace.memory, finding))
    assert look(store, B + C + D) == []
    assert look(store, B + D)


def test_another_branch_has_its_own_log(store):
    store.files({"work/search/log.md": A}).commit()
    git(store.project, "switch", "-qc", "ranking")
    store.files({"work/search/log.md": A + B}).commit()
    look(store)
    git(store.project, "switch", "-q", "-")
    assert look(store) == []


def test_a_new_task_may_take_the_name_of_a_closed_one(store):
    look(store, A + B)
    store.commit()
    shutil.move(store.project / "work/search", store.project / "work/archive/search")
    assert look(store, C) == []


def test_a_secret_is_found_never_stored_and_its_redaction_is_no_rewrite(store, home):
    [finding] = look(store, A + LEAK + AGAIN, "secret")
    store.commit()
    assert (finding.entries[0], finding.at[1]) == ("work/search", 2)
    assert "task search" in finding.message
    assert "plum47" not in repr([finding, look(store, A)])
    workspace = Workspace.open(store.project)
    stored = b"".join(filter(None, tree(workspace.state_folder).values()))
    assert b"at the prompt" in stored
    assert b"plum47" not in stored
    assert look(store, A + LEAK + AGAIN) == []
    workspace.apply(finding.fixes[0].intent)
    assert workspace.check(["secret", "log-rewritten"]) == []
    workspace.purge()
    assert not (workspace.state_folder / "logs").exists()
    assert workspace.check(["secret", "log-rewritten"]) == []


def test_a_secret_keeps_its_line_number_across_blocks(store, monkeypatch):
    monkeypatch.setattr(masked_log, "BLOCK_CHARACTERS", 100)
    assert look(store, A * 50, "secret") == []
    for appended in (B, B * 50):
        [finding] = look(store, A * 50 + LEAK + appended, "secret")
        assert finding.at[1] == 51


def test_an_unchanged_log_is_not_read_again(store, monkeypatch):
    look(store, A + B)
    first = look(store, A + LEAK)
    monkeypatch.delattr(log_audit, "read_lines")
    assert look(store) == first != []


def test_looking_again_writes_only_outside_the_project_and_only_for_a_log(shop, home):
    shop.files({"work/search/task.md": "# Search\n"})
    Workspace.open(shop.project).snapshot.take(shop.memory())
    before = tree(home)
    Workspace.open(shop.project).check()
    assert tree(home) == before
    before = shop.files({"work/search/log.md": A}).tree()
    Workspace.open(shop.project).check()
    assert shop.tree() == before


def test_a_log_in_another_encoding_is_unreadable(store):
    assert look(store, A + B, "unreadable") == []
    (store.project / "work/search/log.md").write_bytes((A + B).encode("euc-kr"))
    [finding] = look(store, check="unreadable")
    assert finding.evidence == ("it is not UTF-8 text",)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_as_many_lines_are_searched_for_another_encoding_with_either_line_end(store, newline):
    look(store, A)
    text = (A + "plain\n" * 199).replace("\n", newline)
    (store.project / "work/search/log.md").write_bytes(text.encode("euc-kr"))
    assert len(look(store, check="unreadable")) == 1
