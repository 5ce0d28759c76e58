from dataclasses import replace
from itertools import pairwise

import pytest

from memtriage.app.demo import demo_workspace
from memtriage.app.workspace import Workspace
from memtriage.checks.finding import Severity
from support import git, memo, tree

CODE = "".join(f"export const rate{n} = {n};\n" for n in range(20))
STRUCTURAL = [
    *("secret", "index-overflow", "stale-copy", "dead-path"),
    *("dead-link", "unreachable", "inline-content", "unverified"),
]


def found(store, check):
    return Workspace.open(store.project).check([check])


def fix(store, check, choice=0):
    Workspace.open(store.project).apply(found(store, check)[0].fixes[choice].intent)


@pytest.mark.parametrize("check", STRUCTURAL)
def test_every_fix_in_the_demo_ends_its_finding_and_can_be_undone(tmp_path, check):
    workspace = demo_workspace(tmp_path)
    folders = (workspace.places.memory, workspace.places.project)
    before, [finding] = tree(*folders), workspace.check([check])
    assert finding.fixes
    for each in finding.fixes:
        workspace.apply(replace(each.intent, **{ask.field: "asked twice" for ask in each.asks}))
        assert workspace.check([check]) == []
        workspace.undo()
        assert tree(*folders) == before


def test_a_sound_store_has_no_findings(shop):
    assert Workspace.open(shop.project).check([*STRUCTURAL, "unreadable"]) == []


def test_a_block_across_the_cut_off_is_named_as_partly_loaded(store):
    steps = "".join(f"- step {n}\n" for n in range(203))
    store.memos({"MEMORY.md": f"## Runbook\n\n{steps}\n## Later\n\nUnseen.\n"})
    [finding] = found(store, "index-overflow")
    assert finding.evidence == (
        "partly loaded: MEMORY.md#runbook loses 5 lines",
        "not loaded: MEMORY.md#later",
    )
    assert "1 entry and the end of “Runbook”" in finding.message


def test_short_sections_count_as_content_once_they_are_many(store):
    section = "## Part {0}\n\nFact {0}.\n\n".format
    assert found(store.memos({"MEMORY.md": section(1) + section(2)}), "inline-content") == []
    store.memos({"MEMORY.md": "".join(map(section, range(12)))})
    assert len(found(store, "inline-content")[0].entries) == 12


def test_a_dead_link_is_aimed_at_a_near_name_or_taken_out(shop):
    (shop.folder / "postcodes.md").rename(shop.folder / "post-codes.md")
    fix(shop, "dead-link")
    assert "[우편번호](post-codes.md) — 앞자리 0" in shop.read("MEMORY.md")
    (shop.folder / "cdn.md").unlink()
    fix(shop, "dead-link")
    assert "CDN" not in shop.read("MEMORY.md")


def test_a_dead_link_in_prose_keeps_its_words(shop):
    fix(shop.memos({"a.md": memo("See [the old notes](gone.md) first.")}), "dead-link")
    assert "See the old notes first." in shop.read("a.md")


@pytest.mark.parametrize(
    "line", ["See [[later]].", "Write `[x](x.md)`.", "We deleted project_backlog.md in May."]
)
def test_what_is_no_dead_link(store, line):
    assert found(store.memos({"MEMORY.md": f"- {line}\n"}), "dead-link") == []


def test_all_lost_memos_get_their_pointers_in_one_fix(shop):
    shop.memos({"MEMORY.md": "# Memory\n"})
    assert len(found(shop, "unreachable")) == 3
    fix(shop, "unreachable", 2)
    assert found(shop, "unreachable") == []


def test_an_unreadable_file_is_named_with_its_cause(shop):
    [finding] = found(shop.memos({"old.md": "우편".encode("cp949")}), "unreadable")
    assert finding.entries == ("old.md",) and "UTF-8" in finding.message


def history(store, *names):
    """Commit a file, then rename it to each further name, or with None delete it."""
    store.files({names[0]: CODE}).commit()
    for old, new in pairwise(names):
        if new:
            (store.project / new).parent.mkdir(parents=True, exist_ok=True)
        git(store.project, *(("mv", old, new) if new else ("rm", old)))
        store.commit()
        git(store.project, "clean", "-fdq")
    return store


@pytest.mark.parametrize(
    ("names", "cited", "then"),
    [
        (("src/a.ts", "src/b.ts"), "`src/a.ts`", "`src/b.ts`"),
        (("src/a.ts", "src/b.ts"), "`./src/a.ts:12`", "`./src/b.ts:12`"),
        (("src/a.ts", "src/b.ts"), "src/a.ts, not src/a.ts.map", "src/b.ts, not src/a.ts.map"),
        (("src/a.ts", "src/b.ts", "lib/c.ts"), "src/a.ts", "lib/c.ts"),
        (("web/src/a.ts", "web/src/b.ts"), "`src/a.ts`", "`web/src/b.ts`"),
        (("src/old/a.ts", "src/new/a.ts"), "`src/old/`", "`src/new/`"),
        (("문서/요금.ts", "문서/배송.ts"), "`문서/요금.ts`", "`문서/배송.ts`"),
    ],
)
def test_a_renamed_path_gets_its_new_name(store, names, cited, then):
    fix(history(store, *names).memos({"a.md": memo(f"Rates are in {cited}.")}), "dead-path")
    assert f"Rates are in {then}." in store.read("a.md")
    assert found(store, "dead-path") == []


@pytest.mark.parametrize("names", [("src/a.ts", None), ("src/a.ts", "src/b.ts", None)])
def test_a_deleted_path_is_found_also_from_a_subfolder(store, names):
    history(store, *names).files({"docs/x.txt": ""}).memos({"a.md": memo("Edit `src/a.ts`.")})
    [finding] = Workspace.open(store.project / "docs").check(["dead-path"])
    assert finding.severity is Severity.WARNING and "was deleted" in finding.message
    assert [each.label for each in finding.fixes] == ["Archive it"]


@pytest.mark.parametrize(
    "text", ["Edit `src/never.ts`.", "`src/a.ts` was deleted.", f"Edit `{'가' * 150}/b.ts`."]
)
def test_a_path_is_dead_only_by_the_word_of_git(store, text):
    assert found(history(store, "src/a.ts", None).memos({"a.md": memo(text)}), "dead-path") == []


def test_a_path_that_came_back_is_not_dead(store):
    history(store, "src/a.ts", None).files({"src/a.ts": ""})
    assert found(store.memos({"a.md": memo("Edit `src/a.ts`.")}), "dead-path") == []
