import re
from unicodedata import normalize

import pytest

from memtriage.base.errors import Refusal
from support import Store, memo

FILES = {
    "MEMORY.md": """\
- [Cache keys](cache keys.md) — hash the lock file
- [Topics](topics.md)
- [교훈 모음](교훈.md)

## Always
- Never push to main ([why](push.md))
- Ask before deleting data

## 포트
- The API listens on 8080.
""",
    "cache keys.md": memo("Hash the lock file.", "Cache by lock file"),
    "push.md": memo("# Protect main\nOpen a pull request."),
    "topics.md": "- [배포 순서](배포 순서.md)\n- [Fonts](fonts.md)\n",
    "배포 순서.md": memo("마이그레이션을 먼저 한다.", "배포 전 확인"),
    "fonts.md": "Host fonts ourselves.\n",
    "교훈.md": "## 시간대\nUTC로 저장한다.\n\n## 통화\n정수로 저장한다.\n",
    "two.md": "## Ports\n**이유:** 충돌.\n\n## Locks\n**이유:** 경쟁.\n",
    "archive/plan.md": "# Launch plan\n",
}
EXPECTED = {
    ("MEMORY.md#ask-before-deleting-data", "index", "always", "Ask before deleting data", False),
    ("MEMORY.md#포트", "index", "block", "포트", False),
    ("cache keys.md", "on-demand", "memo", "Cache keys", True),
    ("push.md", "index", "memo", "Protect main", True),
    ("topics.md", "on-demand", "sub-index", "Topics", True),
    ("배포 순서.md", "on-demand", "memo", "배포 순서", True),
    ("fonts.md", "on-demand", "memo", "Fonts", True),
    ("교훈.md", "on-demand", "catch-all", "교훈 모음", True),
    ("교훈.md#시간대", "on-demand", "lesson", "시간대", True),
    ("교훈.md#통화", "on-demand", "lesson", "통화", True),
    ("two.md", "on-demand", "catch-all", "Two", False),
    ("two.md#ports", "on-demand", "lesson", "Ports", False),
    ("two.md#locks", "on-demand", "lesson", "Locks", False),
    ("archive/plan.md", "archive", "memo", "Launch plan", False),
}
VARIANTS = {
    "clean": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "NFD": lambda text: normalize("NFD", text),
    "dot slash": lambda text: text.replace("](", "](./"),
    "percent": lambda text: re.sub(r"\]\(.*?\)", lambda m: m[0].replace(" ", "%20"), text),
    "stars": lambda text: re.sub(r"(?m)^- ", "* ", text),
    "numbers": lambda text: re.sub(r"(?m)^- ", "1. ", text),
    "title": lambda text: "# Memory\n\n" + text if "## Always" in text else text,
    "letter case": lambda text: text.replace("Always", "ALWAYS").replace("[why]", "[Why]"),
}


@pytest.mark.parametrize("name_form", ["NFC", "NFD"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_same_entries_however_the_files_were_saved(home, variant, name_form):
    files = {normalize(name_form, name): VARIANTS[variant](text) for name, text in FILES.items()}
    memory = Store(home / "우리 가게").memos(files).memory()
    found = {(e.id, e.tier, e.kind, e.title, bool(memory.route(e))) for e in memory.entries}
    assert found == EXPECTED
    assert memory.entry("배포 순서").description == "배포 전 확인"


@pytest.mark.parametrize(
    ("index", "text", "title"),
    [
        ("- [By hand](m.md)", "# Heading", "By hand"),
        ("- [m.md](m.md)", "# Heading", "Heading"),
        ("- [Details](m.md)", memo("x", name="Free text"), "Free text"),
        ("- [here](m.md)\n- [Later](m.md)", "x", "Later"),
        ("", memo("x", "A hook", name="feedback_pin_the_compiler"), "Pin the compiler"),
        ("", memo("x", "Retry uploads twice", name="uploads"), "Retry uploads twice"),
    ],
)
def test_titles(store, index, text, title):
    assert store.memos({"MEMORY.md": index, "m.md": text}).memory().entry("m.md").title == title


def test_a_nested_index_is_named_after_its_folder(store):
    memory = store.memos({"MEMORY.md": "", "code-review/MEMORY.md": "- [A](a.md)"}).memory()
    assert [(e.kind, e.title) for e in memory.entries] == [("sub-index", "Code review")]


@pytest.mark.parametrize("lead", ["**Deploys:**\n", "More in:\n\n", "| File |\n|---|\n"])
def test_what_only_introduces_pointers_is_no_entry(store, lead):
    memory = store.memos({"MEMORY.md": f"{lead}| [A](a.md) |\n", "a.md": "x"}).memory()
    assert list(memory.by_id) == ["a.md"]


def test_a_paragraph_that_names_a_memo_stays_whole(store):
    paragraph = "Releases are cut on Monday and\nfollow `a.md` unless the\nshop is closed.\n"
    memory = store.memos({"MEMORY.md": paragraph, "a.md": "x"}).memory()
    assert [e.source for e in memory.entries if e.is_part] == [paragraph]
    assert memory.route(memory.entry("a.md")).loaded


def test_headings_alone_do_not_make_a_catch_all(store):
    memory = store.memos({"design.md": "## One\na\n\n## Two\nb\n\n## Three\nc\n"}).memory()
    assert [e.kind for e in memory.entries] == ["memo"]


def test_parts_with_one_heading_get_ids_and_links_of_their_own(store):
    store.files({"memory-bank/progress.md": "## Next\n[[a]]\n\n## Next\n[[b]]\n"})
    found = [(e.id.partition("#")[2], [k.target for k in e.links]) for e in store.memory().entries]
    assert found == [("next", ["a"]), ("next-2", ["b"])]


def test_rules_come_from_the_files_that_the_client_loads(store):
    store.files({"AGENTS.md": "- Use tabs\n- Sign commits\n", "docs/style.md": "Be brief.\n"})
    assert [e.title for e in store.memory().entries] == ["Use tabs", "Sign commits"]
    store.files({"CLAUDE.md": "@docs/style.md and `@AGENTS.md`\n"})
    assert {path.name for path in store.memory().rule_files} == {"CLAUDE.md", "style.md"}


def test_a_mistyped_id_gets_a_hint(store):
    with pytest.raises(Refusal, match=r"Did you mean cache-keys\.md"):
        store.memos({"cache-keys.md": "x"}).memory().entry("cache-key.md")
