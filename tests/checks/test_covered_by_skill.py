"""Memos that a skill already holds."""

import pytest

from support import memo, write

SKILL = """---
name: deploy
---

1. Run the database migrations before restarting the workers.
2. Wait 30 seconds for the health check to pass.

배포하기 전에 스테이징 서버에서 결제 흐름을 확인한다.
"""


def findings(run):
    return run("check", "--only", "duplicate", "--json").json["findings"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("is_own", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Always run database migrations before restarting workers.\n\n**Why:** they crashed.",
        "배포하기 전에 스테이징 서버에서 결제 흐름을 확인한다.",
    ],
)
def test_it_is_found_and_the_fix_leaves_the_skill(store, run, home, text, is_own, newline):
    path = (home if is_own else store.project) / ".claude/skills/deploy/SKILL.md"
    saved = SKILL.replace("\n", newline).encode()
    write(path.parent, {path.name: saved})
    store.memos({"a.md": memo(text)})
    [finding] = findings(run)
    assert "“deploy”" in finding["message"]
    assert run("fix", "duplicate", "a.md", "--choice", "1").code == 0
    assert (store.folder / ".archive/a.md").exists()
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    "text",
    [
        "Never run the database migrations before restarting the workers.",
        "Wait 90 seconds for the health check to pass.",
        "Workers log to the journal.",
        "Wait 30 seconds for the health check to pass. Then purge the CDN. Tell support about it.",
    ],
)
def test_a_memo_that_says_something_else_is_not(store, run, text):
    store.files({".claude/skills/deploy/SKILL.md": SKILL}).memos({"a.md": memo(text)})
    assert not findings(run)


def test_a_copy_word_for_word_is_a_hint_and_is_not_called_different(store, run):
    text = "Run the database migrations before restarting the workers."
    store.files({".claude/skills/deploy/SKILL.md": text}).memos({"a.md": memo(text)})
    [finding] = findings(run)
    assert finding["severity"] == "hint"
    refusal = run("fix", "duplicate", "a.md").err
    assert "not the same" not in refusal
    assert finding["message"] in refusal
    assert "--choice" in refusal
