import random

from memtriage.markdown import blocks

ROWS = (
    *("", "", "", "", "  ", "word", "한글", "# Title", "**Why:** so", "- a", "  - b", "1. c", "-"),
    *("```", "  ```", "~~~", "    code", "\tcode", "> quote", "> ```", "---", "==="),
    *("<!--", "-->", "<!-- a -->", "<div>", "<pre>", "</pre>", "<?x", "| a | b |", "|-|-|"),
)


def test_a_text_that_is_cut_wherever_it_may_be_has_the_blocks_of_the_whole(monkeypatch):
    monkeypatch.setattr(blocks, "_STARTS_IN_A_PIECE", 1)
    pick = random.Random(3)
    for _ in range(1500):
        text = "\n".join(pick.choices(ROWS, k=pick.randint(1, 16))) + "\n"
        assert blocks.parse(text) == blocks._parse_piece(text), text
