"""The expected values are what Claude Code 2.1.358 loaded."""

from pathlib import Path

import pytest

from memtriage.claude.cutoff import cutoff
from memtriage.files.document import Document


def cut(text):
    return cutoff(Document(Path("MEMORY.md"), text))


def lines(number, end="\n"):
    return "".join(f"- line {n}{end}" for n in range(1, number + 1))


@pytest.mark.parametrize(
    ("text", "counted", "last_loaded", "first_unloaded_row"),
    [
        (lines(200), 200, 200, None),
        ("\n\n  \n" + lines(201), 201, 200, 203),
        ("\ufeff---\r\nname: x\r\n---\r\n" + lines(201, "\r\n"), 201, 200, 203),
        ("a\n\n\n\n\n" + lines(210), 215, 195, 200),
        ("a\n\n<!-- c -->\n\n\n" + lines(210), 212, 198, 203),
        ("a\n<!-- c -->\n  \n\nb\n<!-- c --> t\n\n\nc\n" + lines(210), 218, 192, 201),
    ],
    ids=["full", "leading blanks", "saved on Windows", "blanks", "comment", "text after comment"],
)
def test_two_hundred_lines_load(text, counted, last_loaded, first_unloaded_row):
    found = cut(text)
    assert (found.lines, found.first_unloaded_row) == (counted, first_unloaded_row)
    assert found.loaded_text.splitlines()[-1] == f"- line {last_loaded}"


@pytest.mark.parametrize(
    ("text", "loaded_lines"),
    [
        (("가" * 199 + "\n") * 124 + "가" * 200 + "\nlast\n", 125),
        (("😀" * 99 + "\r\n") * 126, 125),
        (("x" * 199 + "\r\n") * 130, 124),
        ("<!-- c -->\r\n" + ("x" * 199 + "\r\n") * 130, 125),
        ("a <!-- c -->\r\n" + ("x" * 199 + "\r\n") * 130, 125),
    ],
    ids=["exactly full", "emoji", "CR counts", "CR goes with a comment", "inline comment"],
)
def test_25000_utf16_units_load(text, loaded_lines):
    assert len(cut(text).loaded_text.split("\n")) == loaded_lines


def test_a_first_line_that_is_too_long_is_cut_in_the_middle():
    found = cut("x" * 26_000 + "\nb\n")
    assert (found.loaded_text, found.first_unloaded_row) == ("x" * 25_000, 0)


@pytest.mark.parametrize(
    ("text", "loaded"),
    [
        ("a\n<!-- one -->\nb\n\n<!-- two\nlines -->\n\nc\n", "a\nb\n\nc"),
        ("a\r\n<!-- one -->\r\nb\r\n\r\n<!-- two\r\nlines -->\r\n\r\nc\r\n", "a\nb\n\nc"),
        ("c\n<!-- x --> after\nd <!-- inline --> e\n", "c\n after\nd <!-- inline --> e"),
        ("a\n<!-- m\nn --> tail\nz\n<!-- open\nend\n", "a\n tail\nz\n<!-- open\nend"),
        ("- i\n  <!-- in -->\n- j\n<!-- out -->\n- k\n", "- i\n  <!-- in -->\n- j\n- k"),
        ("```\n<!-- fenced -->\n```\n", "```\n<!-- fenced -->\n```"),
        ("\ufeff<!-- c -->\n# T\nb\n", "<!-- c -->\n# T\nb"),
        ("---\nbad: a: b: [\n---\n\n\n  a\n", "a"),
        ("---\n---\na\n---\nb\n", "a\n---\nb"),
        ("---\nname: a --- b\nk: v\n---\nbody\n", "b\nk: v\n---\nbody"),
        ("---\n# T\n\n| a |\n|---|\n| b |\n", "|\n| b |"),
        ("\n---\nname: a\n---\nbody\n", "---\nname: a\n---\nbody"),
    ],
)
def test_frontmatter_and_block_comments_are_left_out(text, loaded):
    assert cut(text).loaded_text == loaded


def test_rows_that_are_left_out_do_not_load():
    found = cut("---\nname: x\n---\na\n<!-- c -->\nb\n")
    assert [row for row in range(6) if found.loads(row)] == [3, 5]
