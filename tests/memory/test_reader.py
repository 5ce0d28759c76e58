import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memtriage.base.errors import Refusal
from memtriage.claude.locate import locate
from memtriage.files.document import MAX_BYTES
from memtriage.memory import reader
from memtriage.memory.reader import read_memory
from support import write

posix = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and symlinks")


def causes(memory):
    return {path.name: cause for path, cause in memory.unreadable.items()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("배포".encode("cp949"), "not UTF-8"),
        ("note".encode("utf-16"), "not UTF-8"),
        ("note".encode("utf-16-le"), "NUL bytes"),
        (b"\x89PNG\r\n\x1a\n\0", "not UTF-8"),
        (b"one\rtwo\r", "end in CR alone"),
        (b"x" * (MAX_BYTES + 1), "larger than the limit of 2 MB"),
        (b"---\na: " + b"[" * 500 + b"\n---\n", "nests deeper than 100"),
    ],
    ids=["cp949", "UTF-16", "UTF-16 without BOM", "binary", "CR", "large", "nested"],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_opens(store, content, cause):
    memory = store.memos({"bad.md": content, "good.md": "x"}).memory()
    assert cause in causes(memory)["bad.md"]
    assert list(memory.by_id) == ["good.md"]
    with pytest.raises(Refusal, match=cause):
        memory.entry("bad.md")


@posix
def test_a_fifo_and_symlink_loops_do_no_harm(store):
    store.memos({"good.md": "x"})
    os.mkfifo(store.folder / "pipe.md")
    (store.folder / "loop.md").symlink_to("loop.md")
    (store.folder / "again").symlink_to(".")
    memory = store.memory()
    assert list(memory.by_id) == ["good.md"]
    assert causes(memory) == {
        "pipe.md": "it is not a regular file",
        "loop.md": "too many levels of symbolic links",
    }


@posix
@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("CLAUDE.md", "private/diary.md"),
        ("memory-bank", "private"),
        ("memory-bank/progress.md", "private/diary.md"),
        (".claude/rules", "private"),
    ],
)
def test_a_symlink_out_of_a_repository_is_not_followed(store, home, link, target):
    write(home, {"private/diary.md": "Mine.\n"})
    path = store.project / link
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(home / target)
    memory = store.memory()
    assert not memory.documents
    assert causes(memory) == {path.name: "a symlink leads out of the project's files"}


def test_a_repository_cannot_import_what_is_outside_it(store, home):
    write(home, {"diary.md": "Mine.\n"})
    memory = store.files({"CLAUDE.md": "@~/diary.md @../../diary.md\n"}).memory()
    assert [path.name for path in memory.documents] == ["CLAUDE.md"]


def test_folders_that_nest_too_deep_are_named(store):
    memory = store.memos({"d/" * 13 + "a.md": "x"}).memory()
    assert causes(memory) == {"d": "folders nest deeper than 12"}


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL_BYTES"])
def test_a_store_past_a_limit_is_refused(store, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 2)
    with pytest.raises(Refusal, match="limit"):
        store.memos({"a.md": "xx", "b.md": "xx"}).memory()


def test_only_changed_files_are_read_again(store):
    old = store.memos({"a.md": "x", "b.md": "x"}).memory()
    kept = old.entry("a.md")
    write(store.folder, {"b.md": "changed"})
    new = read_memory(old.places, old)
    assert new.entry("a.md") is kept
    assert new.entry("b.md").body == "changed"


PIECES = st.sampled_from(
    [
        *("\n", "\n\n", "\r\n", "\r", "\ufeff", " ", "\t", "\x0c", "\x85", "\u2028", "한", "😀"),
        *("---\n", "---", "name: ", "metadata:", "&a ", "*a", '"', "{", "[", "]", ": ", " #"),
        *("# ", "## Always\n", "## ", "- ", "1. ", "> ", "|", "|---|\n", "===\n", "**Why:** "),
        *("<!--", "-->", "```", "~~~", "`", "[a](notes.md)", "[[notes]]", "[a](%00)", "@", "~/"),
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join)


@settings(
    max_examples=200,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(TEXTS, st.booleans())
def test_reading_never_raises(store, text, as_header):
    text = f"---\n{text}\n---\n{text}" if as_header else text
    write(store.folder, dict.fromkeys(["MEMORY.md", "notes.md"], text))
    store.files(dict.fromkeys(["CLAUDE.md", "memory-bank/progress.md"], text))
    memory = read_memory(locate(store.project))
    assert len(memory.by_id) == len(memory.entries)
    assert memory.cutoff.loaded_text.count("\n") < 200
    for entry in memory.entries:
        assert entry.source in text
        assert "\n" not in entry.title
        assert all(link.target for link in entry.links)
        assert not memory.is_cut_off(entry) or entry.path == memory.places.index


def test_a_memo_as_the_client_writes_it_is_read(tmp_path):
    header = 'name: quote\ndescription: "Quote it: always"\nmetadata:\n  type: feedback\n'
    (tmp_path / "quote.md").write_text(f"---\n{header}---\n\nQuote it.\n")
    (tmp_path / "MEMORY.md").write_text("# Memory\n\n- [Quote](quote.md) - in .env\n")
    [entry] = read_memory(locate(tmp_path)).entries
    assert (entry.description, entry.meta["type"]) == ("Quote it: always", "feedback")
