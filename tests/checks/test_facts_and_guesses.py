"""What the checks state as a fact, and what they only ask."""

from unicodedata import normalize

import pytest

from memtriage.app.demo import demo_workspace
from memtriage.app.workspace import Workspace
from memtriage.judge.verdict import Basis
from support import git, memo

RULES = [
    "Log the parcel number whenever a label request fails",
    "Protokolliere die Paketnummer, wenn ein Etikett nicht gedruckt wird",
    "송장 발급이 실패하면 택배 번호를 로그에 남긴다",
    "ラベルの発行に失敗したら荷物番号をログに残す",
]


def found(store, *checks):
    return Workspace.open(store.project).check(checks)


def pairs(store):
    return found(store, "duplicate", "conflict")


def is_lossless(finding):
    return [fix.loses_nothing for fix in finding.fixes]


@pytest.mark.parametrize("rule", RULES)
def test_identical_memos_are_a_fact_however_they_were_saved(store, rule):
    text = memo(rule, "Labels")
    saved = "\ufeff" + normalize("NFD", text).replace("\n", "\r\n").rstrip()
    (finding,) = pairs(store.memos({"a.md": text, "b.md": saved}))
    assert (finding.basis, finding.severity) == (Basis.FACT, "warning")
    assert is_lossless(finding) == [True, False, False, False]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_that_stands_twice_under_one_heading_is_a_fact(store, rule):
    (finding,) = pairs(store.files({"CLAUDE.md": f"## Labels\n\n- {rule}\n- Use A6\n- {rule}\n"}))
    assert finding.basis is Basis.FACT
    first, second = (store.memory().by_id[name].line for name in finding.entries)
    assert first < second


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "layout",
    [
        "## North depot\n\n- {0}\n- Use A6\n\n## South depot\n\n- {0}\n- Use A5\n",
        "# North depot\n\n- {0}\n\n# South depot\n\n- {0}\n",
        "## North depot\n\n{0}\n\n## South depot\n\n{0}\n",
        "## Labels\n\nIn the north:\n\n- {0}\n\nIn the south:\n\n- {0}\n",
    ],
)
def test_the_same_words_in_another_context_are_no_pair(store, rule, layout):
    assert pairs(store.files({"CLAUDE.md": layout.format(rule)})) == []


@pytest.mark.parametrize(("second", "expected"), [("*.go", 1), ("*.rs", 0)])
@pytest.mark.parametrize("other", ["Vendor the parser library", "Never vendor the parser library"])
def test_rules_for_other_paths_are_no_pair(store, second, expected, other):
    for name, glob, rule in (("a", "*.go", "Vendor the parser library"), ("b", second, other)):
        store.files({f".claude/rules/{name}.md": f'---\npaths:\n  - "{glob}"\n---\n\n- {rule}\n'})
    assert len(pairs(store)) == expected


def test_one_body_under_two_descriptions_is_a_guess(store):
    store.memos({"a.md": memo(RULES[0], "North depot"), "b.md": memo(RULES[0], "South depot")})
    (finding,) = pairs(store)
    assert (finding.basis, finding.severity) == (Basis.GUESS, "hint")
    assert not any(is_lossless(finding))


def test_memos_that_differ_only_in_a_secret_are_not_identical(store):
    text = "Sign in to the label printer with password: {}"
    store.memos({"a.md": memo(text.format("k7Qw2zr9Lx")), "b.md": memo(text.format("p3Vn8ty5Hd"))})
    assert [finding.basis for finding in pairs(store)] == [Basis.GUESS]


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("Upload the nightly export to {}.", ("Dropbox", "Nextcloud")),
        ("Les factures sont envoyées par {} chaque lundi.", ("courriel", "télécopie")),
        ("야간 배치 결과는 {} 채널에 올린다.", ("슬랙", "디스코드")),
        ("リリースの告知は{}に送る。", ("スラック", "チームズ")),
        ("发布公告统一发到{}群里。", ("钉钉", "飞书")),
    ],
)
def test_two_values_for_one_thing_are_a_conflict_and_no_duplicate(store, sentence, values):
    texts = [memo(f"{sentence.format(v)}\n\n**Why:** support reads it.", "Where") for v in values]
    store.memos(dict(zip(("a.md", "b.md"), texts, strict=True)))
    assert [finding.check for finding in pairs(store)] == ["conflict"]


def test_fix_merges_identical_memos_but_lists_the_choices_for_similar_ones(store, run):
    store.memos({"a.md": memo("Always use pnpm."), "b.md": memo("Use pnpm, not npm.")})
    store.memos({"c.md": memo(RULES[0]), "d.md": memo(RULES[0])})
    before = store.tree()
    refused = run("fix", "duplicate", "a.md")
    assert refused.code and "--choice" in refused.err and "1 Merge into" in refused.err
    assert store.tree() == before
    assert run("fix", "duplicate", "a.md", "--choice", 1).code == 0
    assert run("fix", "duplicate", "c.md").code == 0
    assert pairs(store) == []


def test_every_guess_is_a_question_and_has_no_fix_that_is_safe_to_apply_unread(tmp_path):
    guesses = [f for f in demo_workspace(tmp_path).check() if f.basis is Basis.GUESS]
    assert len({finding.check for finding in guesses}) >= 5
    for finding in guesses:
        assert "?" in finding.message and not any(is_lossless(finding)), finding


@pytest.mark.parametrize(("lines", "expected"), [(5, True), (200, False)])
def test_a_new_pointer_loses_nothing_only_while_the_index_has_room(store, lines, expected):
    store.memos({"MEMORY.md": "- a remark\n" * lines, "a.md": memo(RULES[0])})
    (finding,) = found(store, "unreachable")
    assert is_lossless(finding) == [expected, False]


@pytest.mark.parametrize(("kind", "severity"), [("project", "warning"), ("feedback", "hint")])
def test_temporary_state_is_a_warning_only_if_all_signs_agree(store, kind, severity):
    text = "The suite has 412 tests, all passing.\n\nCoverage is 81%."
    store.memos({"a.md": memo(text, "Work in progress", type=kind)})
    assert [finding.severity for finding in found(store, "perishable")] == [severity]


@pytest.mark.parametrize("label", ["*Why:*", "_Reason_:", "- Rationale:", "**이유:**", "理由："])
def test_a_reason_is_no_status_however_its_label_is_written(store, label):
    rule, status = "Read the port in the start hook.", "the migration is not finished yet."
    store.memos({"a.md": memo(f"{rule}\n\n{label} {status}"), "b.md": memo(f"{rule}\n\n{status}")})
    assert [finding.entries for finding in found(store, "perishable")] == [("b.md",)]


@pytest.mark.parametrize(
    ("cited", "ignored", "expected"),
    [("conf/me.env", "*.env", 0), ("conf/me.env", "conf/", 0), ("conf/me.env", "*.log", 1)],
)
def test_a_file_that_git_now_ignores_is_not_dead(store, cited, ignored, expected):
    store.files({"conf/me.env": "A=1\n"}).commit()
    git(store.project, "rm", "-q", "conf/me.env")
    store.files({".gitignore": f"{ignored}\n"}).commit()
    store.memos({"a.md": memo(f"Put your own port in `{cited}`.")})
    assert len(found(store, "dead-path")) == expected


@pytest.mark.parametrize("mention", ["`handover.md`", "~/notes/memory/handover.md", "handover.md"])
def test_a_memo_that_an_instruction_file_names_is_not_unreachable(store, mention):
    store.memos({"MEMORY.md": "# Memory\n", "handover.md": memo(RULES[0]), "b.md": memo(RULES[1])})
    store.files({"CLAUDE.md": f"Read {mention} in your memory folder first.\n"})
    assert [finding.entries for finding in found(store, "unreachable")] == [("b.md",)]
