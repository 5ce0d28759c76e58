from driving import driving
from support import memo

TWIN = memo(
    "Never run `npm install`, use `pnpm add`.\n\nThe hoisting differs on Windows too.",
    "Add dependencies with pnpm",
)


async def test_a_duplicate_is_flagged_shown_side_by_side_and_merged(shop):
    shop.memos({"twin.md": TWIN})
    async with driving(shop) as app:
        assert "similar?" in app.screen
        assert "with twin.md" in app.text
        await app.press("f")
        assert "Both say" in app.text
        assert "Only here" in app.text
        await app.press("2", "enter")
    [archived] = (shop.folder / ".archive").iterdir()
    kept = shop.read(({"pnpm.md", "twin.md"} - {archived.name}).pop())
    assert kept.count("Never run `npm install`") == 1
    assert "The hoisting differs on Windows too." in kept
    assert "a second lockfile broke CI" in kept
    assert "repeats: 2" in kept


async def test_a_broad_rule_gets_its_scope_from_a_form(shop):
    shop.memos({"care.md": memo("Always be careful.\n\n**Why:** It broke.", "Care")})
    async with driving(shop) as app:
        await app.go_to("care.md")
        await app.press("f", "1", "ctrl+s")
        assert "is needed" in app.screen
        await app.type("in migrations\non a laptop\n")
        await app.press("enter")
        assert "broad" not in app.screen
    assert shop.read("care.md").endswith(
        "**Applies when:** in migrations\n\n**Does not apply when:** on a laptop\n"
    )


async def test_escape_warns_before_it_throws_typing_away(shop):
    shop.memos({"care.md": memo("Always be careful.\n\n**Why:** It broke.", "Care")})
    async with driving(shop) as app:
        await app.go_to("care.md")
        await app.press("f", "1", "a", "escape")
        assert "Escape again" in app.screen
        await app.press("escape")
        assert app.app.screen is app.main


async def test_a_dismissed_finding_stays_away_until_it_is_brought_back(shop):
    shop.memos({"care.md": memo("Always be careful.\n\n**Why:** It broke.", "Care")})
    async with driving(shop) as app:
        await app.press("6", "x")
    async with driving(shop) as app:
        assert app.main.listing.findings == []
        await app.press("X")
        assert [finding.check for finding in app.main.listing.findings] == ["over-general"]


async def test_a_secret_is_never_shown_and_redacting_offers_the_purge(shop, home):
    shop.memos({"login.md": memo("Staging password: `blue-kettle-77`", "Login", type="reference")})
    async with driving(shop) as app:
        await app.go_to("login.md")
        for key in ("j", "f", "1", "enter"):
            await app.press(key)
            assert "kettle" not in app.screen
        assert "Purge the history?" in app.screen
        await app.press("y")
    assert "REDACTED" in shop.read("login.md")
    assert not [
        path for path in home.rglob("*") if path.is_file() and b"kettle" in path.read_bytes()
    ]


async def test_slim_shows_what_loads_before_and_after(store):
    store.memos({f"m{n:03}.md": f"Fact {n}." for n in range(255)})
    async with driving(store) as app:
        await app.press("S", "3")
        assert "Before: 200 lines" in app.text
        assert "55 entries not loaded" in app.text
        await app.press("enter")
        assert "never load" not in app.screen
    assert len(store.read("MEMORY.md").splitlines()) <= 20


async def test_mark_as_a_copy_then_verify(shop):
    shop.files({"package.json": "{}"})
    async with driving(shop) as app:
        await app.press("O", "2")
        await app.type("package.json\n")
        await app.press("enter")
        assert "(copy) my own hook" in shop.read("MEMORY.md")
        shop.files({"package.json": "[]"})
        await app.press("v", "enter")
        assert app.main.listing.findings == []
    assert "verified:" in shop.read("pnpm.md")


async def test_two_selected_entries_are_compared(shop):
    async with driving(shop) as app:
        await app.press("space", "space", "c")
        assert "cdn.md · on-demand" in app.text
        assert "pnpm.md · on-demand" in app.text
