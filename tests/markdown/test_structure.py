import pytest

from memtriage.markdown.blocks import parse, walk
from memtriage.markdown.code import closing_line, code_spans, without_code
from memtriage.markdown.context import Contexts

TEXT = """\
# Shop

## Bucket

**Production**

Never delete these:
- invoices
  - signed ones
    ```sh
    ls signed
    ```

Delete in this order.

1. thumbnails
2. previews

| a | b |
|---|---|
| 1 | 2 |

A last remark.
"""


def labels_at(words):
    row = next(row for row, line in enumerate(TEXT.split("\n")) if words in line)
    return Contexts(parse(TEXT)).at(row).labels


def test_each_item_is_a_block_that_holds_what_is_nested_in_it():
    item = parse(TEXT)[4]
    assert (item.text, item.rows) == ("invoices", range(7, 12))
    kinds = [block.kind for block in walk([item])]
    assert kinds == ["item", "paragraph", "item", "paragraph", "code"]
    assert [block.text for block in parse(TEXT) if block.is_step] == ["thumbnails", "previews"]


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("## Bucket", ("Shop",)),
        ("invoices", ("Shop", "Bucket", "**Production**", "Never delete these:")),
        ("signed ones", ("Shop", "Bucket", "**Production**", "Never delete these:", "invoices")),
        ("previews", ("Shop", "Bucket", "**Production**", "Delete in this order.")),
        ("last remark", ("Shop", "Bucket", "**Production**")),
    ],
)
def test_a_context_holds_headings_lead_ins_and_parents(words, labels):
    assert labels_at(words) == labels


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a `b` c ``d ` e`` f", ["`b`", "``d ` e``"]),
        ("a `b\nc` d", ["`b\nc`"]),
        ("a ` b\n\nc ` d", []),
        ("- a ` b\n- c ` d", []),
        (r"a \`b\` c", []),
        ("~~~\n`a`\n~~~\nb", ["~~~\n`a`\n~~~\n"]),
        ("````\n```\n````\nb", ["````\n```\n````\n"]),
        ("a\n\n    b\n\nc", ["    b\n"]),
        ("- a\n\n    b\n", []),
        ("a <!-- b --> c", ["<!-- b -->"]),
    ],
)
def test_code_is_found_as_commonmark_defines_it(text, code):
    assert [text[span.start : span.end] for span in code_spans(text)] == code


def test_text_without_code_keeps_its_offsets():
    assert without_code("a `b`\n```\nc\n```\nd") == "a    \n   \n \n   \nd"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("```sh\ncurl x\n", "```\n"),
        ("~~~~\r\nx", "~~~~\n"),
        ("```\n", "```\n"),
        ("<!-- x\n", "-->\n"),
        ("```\nx\n```", ""),
        ("```\n```\n\n", ""),
    ],
)
def test_an_open_fence_or_comment_has_a_closing_line(text, line):
    assert closing_line(text) == line
