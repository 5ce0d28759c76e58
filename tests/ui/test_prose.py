import pytest

from driving import driving
from support import memo

TYPED = ["__init__.py and _private_", "a*b*c", "src/**/a or b/**/c", "**/dist/**", r"C:\_x \.ts"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [*((text, text) for text in TYPED), ("**Why:** it is *so*\n**Check:** x", "Why: it is so")],
)
async def test_the_preview_drops_only_the_marks_of_emphasis(store, text, shown):
    store.memos({"MEMORY.md": "- [A](a.md)\n", "a.md": memo(f"Look.\n\n{text}", "A fact")})
    async with driving(store) as app:
        await app.go_to("a.md")
        assert shown in app.text
        assert "**Check" not in app.text
