import pytest

from support import memo

TASK = "# Refunds\n\n## Goal\n\nRefund an order.\n\n## Done when\n\n- [ ] A refund arrives\n"
NOTES = "".join(
    f"\n## {topic}\n\n" + "".join(f"The {topic} step {n} needs care.\n" for n in "abcdefgh")
    for topic in ("Backups", "Paging")
)


@pytest.fixture
def full(shop):
    """Something of every kind: memos, content in the index, a bank, rules and a task."""
    shop.memos(
        {
            "MEMORY.md": shop.read("MEMORY.md")
            + "- [Gotchas](gotchas.md)\n- [Force](force.md)\n- [Gone](gone.md)\n"
            + NOTES,
            "gotchas.md": "# Gotchas\n\n## Clock\n\nUse UTC.\n\n## Cache\n\nClear it.\n",
            "force.md": memo("No `git push --force`. See [CDN](cdn.md).\n\n**Why:** lost work."),
        }
    ).files(
        {
            "CLAUDE.md": "# Team\n\n- Use tabs.\n- Sign commits.\n",
            "memory-bank/progress.md": "# Progress\n\n## Done\n\nSearch works.\n",
            "memory-bank/extra.md": "# Extra\n\nRefunds come next.\n",
            "work/refunds/task.md": TASK,
            "work/refunds/context.md": "## Done\n\n## Blocked\n\n## Next\n\n- Read the API\n",
            "work/refunds/log.md": "[2026-01-05 10:00] [NOTE] Began\n",
            ".claude/settings.json": '{\n  "model": "any"\n}\n',
        }
    ).commit()
    return shop
