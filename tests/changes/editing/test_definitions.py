"""Reference links and footnotes still lead somewhere after a move, a split or a drop."""

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import Drop, Split
from memtriage.markdown.references import Labels
from support import memo

PORT = "## Port\n\nStop the old server, as [the manual][M] says.\n"
CACHE = "## Cache\n\nClear it.[^1]\n"
FONTS = "## Fonts\n\nSave as UTF-8, not `[m]`.\n"
MANUAL = '[m]: https://example.com/manual "Manual"\n'
NOTE = "[^1]: Twice, see [faq].\n\n    And wait.\n"
FAQ = "[faq]: https://example.com/faq\n"
TITLE = "# Debugging\n\n"
NOTES = f"{TITLE}{PORT}\n{CACHE}\n{FONTS}\n{MANUAL}{NOTE}{FAQ}"
BANK = "memory-bank/techContext.md"


@pytest.fixture(autouse=True)
def shop(store):
    store.memos({"MEMORY.md": "- [Debugging](debugging.md)\n", "debugging.md": NOTES})


def apply(store, intent):
    workspace = Workspace.open(store.project)
    workspace.apply(intent, workspace.preview(intent))


def body(store, name):
    return store.read(name).partition("---\n\n")[2]


def to_bank(store, move, name):
    move(name, "structured", bank_file="techContext", share=True)
    return (store.project / BANK).read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ("[a][x] [X][] [x] ![pic][x]", ["x"] * 4),
        ("[two\nlines][x]", ["x"]),
        ("[![badge][y]][x]", ["x", "y"]),
        ("one[^1][^1] [x][^1]", ["^1", "^1", "x", "^1"]),
        ("`[x]` \\[x] [[x]] [x](a.md) [z] rows[0][1] <!-- [x] -->", []),
        ("```\n[x]\n[z]: a\n```\n[z]", []),
        ("[z]: not a link at all\n\n[z]", []),
    ],
)
def test_what_uses_a_label(text, used):
    assert [use.label for use in Labels(f"{text}\n\n[x]: a\n[y]: b\n[^1]: c").uses] == used


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["debugging.md", "server.md"])
def test_a_split_gives_each_memo_the_definitions_that_it_uses(store, name, newline):
    store.memos({name: NOTES.replace("\n", newline)})
    apply(store, Split(name))
    assert body(store, "port.md") == f"{TITLE}{PORT}\n{MANUAL}"
    assert body(store, "cache.md") == f"{TITLE}{CACHE}\n{NOTE}{FAQ}"
    assert body(store, "fonts.md") == TITLE + FONTS
    assert "as the manual says." in store.read("MEMORY.md")
    assert "[^1]" not in store.read("MEMORY.md")
    assert store.read(f".archive/{name}").strip() == "# Debugging"


def test_a_list_with_definitions_is_split(store):
    store.memos({"server.md": f"# Server\n\n- Read [m].\n- Ask [faq].\n\n{MANUAL}\n{FAQ}"})
    apply(store, Split("server.md"))
    assert body(store, "server-read-m.md") == f"# Server\n\n- Read [m].\n\n{MANUAL}"
    assert store.read(".archive/server.md") == "# Server\n"


def test_a_definition_leaves_with_its_last_use(store, move):
    move("debugging.md#port", "on-demand")
    assert store.read("debugging.md") == f"# Debugging\n\n{CACHE}\n{FONTS}\n{NOTE}{FAQ}"


def test_a_definition_that_both_use_is_in_both(store, move):
    store.memos({"debugging.md": NOTES.replace("`[m]`", "[m]")})
    move("debugging.md#port", "archive")
    assert MANUAL in store.read("debugging.md")
    assert MANUAL in store.read(".archive/port.md")


def test_the_part_that_holds_the_definitions_leaves_them(store, move):
    move("debugging.md#fonts", "on-demand")
    assert body(store, "fonts.md") == TITLE + FONTS
    assert store.read("debugging.md") == NOTES.replace(f"{FONTS}\n", "")


def test_a_drop_leaves_them_too(store):
    apply(store, Drop(("debugging.md#fonts",)))
    assert store.read("debugging.md") == NOTES.replace(f"{FONTS}\n", "")


def test_a_definition_that_nothing_uses_is_not_lost(store):
    store.memos({"debugging.md": f"{NOTES}[spare]: https://example.com/spare\n"})
    apply(store, Split("debugging.md"))
    assert body(store, "fonts.md") == f"{TITLE}{FONTS}\n[spare]: https://example.com/spare\n"


@pytest.mark.parametrize("target", ["ports.md#a", "img/ports.png", "<my ports.md>"])
def test_a_carried_definition_is_aimed_from_its_new_home(store, move, target):
    store.memos({"debugging.md": NOTES.replace("https://example.com/manual", target)})
    move("debugging.md#port", "archive")
    aimed = "<../my%20ports.md>" if "<" in target else f"../{target}"
    assert body(store, ".archive/port.md") == f'{TITLE}{PORT}\n[m]: {aimed} "Manual"\n'


def test_a_link_that_the_team_cannot_follow_becomes_its_words(store, move):
    text = 'See [the ports][p] or [p].[^1]\n\n[^1]: ports.md has more.\n\n[p]: ports.md "Ports"\n'
    store.memos({"proxy.md": f"# Proxy\n\n{text}", "ports.md": memo("8443.")})
    assert to_bank(store, move, "proxy.md").endswith(
        "## Proxy\n\nSee the ports or p.[^1]\n\n[^1]: ports.md has more.\n"
    )


def test_so_does_a_link_to_a_dropped_memo(store):
    store.memos({"proxy.md": "See [the ports][p].\n\n[p]: ports.md\n", "ports.md": memo("8443.")})
    apply(store, Drop(("ports.md",)))
    assert store.read("proxy.md") == "See the ports.\n"


def test_labels_that_the_bank_has_taken_are_renamed(store, move):
    old = f"# Tech\n\nOld[^1] [faq] [m]\n\n[^1]: Once.\n[faq]: https://example.org\n{MANUAL}"
    store.files({BANK: old})
    to_bank(store, move, "debugging.md#cache")
    assert to_bank(store, move, "debugging.md#port") == (
        f"{old}\n## Debugging\n\n### Cache\n\nClear it.[^2]\n\n"
        "[^2]: Twice, see [faq][faq-2].\n\n    And wait.\n"
        f"[faq-2]: https://example.com/faq\n\n## Debugging\n\n#{PORT}"
    )


def test_a_secret_in_a_definition_is_not_shared(store, move):
    store.memos({"debugging.md": NOTES.replace("Twice", f"ghp_{'aB3dE6gH9' * 4}")})
    with pytest.raises(Refusal, match="secret"):
        to_bank(store, move, "debugging.md#cache")
