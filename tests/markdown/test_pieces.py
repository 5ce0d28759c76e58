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


def test_the_pieces_with_signs_of_code_hold_all_code_and_comments():
    pick = random.Random(5)
    for _ in range(3000):
        text = "\n".join(pick.choices(ROWS, k=pick.randint(1, 16))) + "\n"
        expected = [
            (block.rows, block.kind == "comment")
            for block in blocks.walk(blocks._parse_piece(text))
            if block.kind in ("code", "comment")
        ]
        assert list(blocks.code_blocks(text)) == expected, text
        assert list(blocks.code_blocks(text.replace("\n", "\r\n"))) == expected, text
