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


def test_a_parse_near_the_signs_of_code_finds_all_code_and_comments():
    def hidden(found):
        return [block for block in blocks.walk(found) if block.kind in ("code", "comment")]

    pick = random.Random(5)
    for _ in range(1500):
        text = "\n".join(pick.choices(ROWS, k=pick.randint(1, 16))) + "\n"
        assert hidden(blocks.parse(text, near=("    ", "\t"))) == hidden(blocks.parse(text)), text
    assert len(blocks.parse("One.\n\nTwo.\n\n    code\n\nThree.\n", near=("    ",))) == 2
