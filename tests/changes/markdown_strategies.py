"""Generated Markdown in which every block carries a token of its own, and where a token stands."""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from memtriage.files.document import Document
from memtriage.markdown.blocks import parse, walk
from memtriage.markdown.context import Contexts

TOKEN = re.compile(r"zq[a-z]\d+x")
SENTENCES = [
    "Run the {} check before a release.",
    "Never restart {}. It drops the queue.",
    "Call `make {} --all. Now` and wait.",
    "Den Ordner {} nie löschen.",
    "デプロイの前に {} を確認する。",
    "不要删除 {} 目录。",
]
LEAD_INS = ["Never do these in {}:", "Safe for {}:", "**About {}**", "{} では次を禁止する："]
HEADINGS = ["Staging {}", "Production {}", "本番 {}"]
CODE = [
    ["```sh", "# {}", "", "- not an item", "```"],
    ["~~~", "{}", "## not a heading", "~~~"],
    ["````md", "```", "{}", "```", "````"],
]


class Place(NamedTuple):
    """Where a token stands."""

    kind: str  # of the innermost block that holds it; "step" for a numbered item
    labels: tuple[str, ...]  # its headings, lead-ins and parent items


class _Writer:
    def __init__(self, draw, prefix):
        self.draw = draw
        self.tokens = (f"zq{prefix}{number}x" for number in count())

    def line(self, templates):
        return self.draw(st.sampled_from(templates)).format(next(self.tokens))

    def times(self, fewest, most):
        return range(self.draw(st.integers(fewest, most)))

    def paragraph(self):
        return [self.line(SENTENCES)]

    def code(self):
        token = next(self.tokens)
        return [line.format(token) for line in self.draw(st.sampled_from(CODE))]

    def table(self):
        rows = [f"| {next(self.tokens)} | `a b` |" for _ in self.times(1, 2)]
        return ["| name | value |", "|---|---|", *rows]

    def items(self, depth=0):
        style = self.draw(st.sampled_from(["-", "*", "{}."]))
        lines = []
        for index in self.times(1, 3):
            marker = style.format(index + 1) + " "
            lines.append(marker + self.line(SENTENCES))
            nested = self.draw(st.sampled_from(["", "", "", "items", "code"]))
            if nested == "code" or (nested and depth < 2):
                inner = self.code() if nested == "code" else self.items(depth + 1)
                lines += [" " * len(marker) + line if line else "" for line in inner]
        return lines

    def passage(self):
        write = self.draw(st.sampled_from([self.items, self.paragraph, self.code, self.table]))
        has_lead_in = self.draw(st.booleans())
        return [self.line(LEAD_INS), "", *write()] if has_lead_in else write()

    def section(self, level):
        heading = [["#" * level + " " + self.line(HEADINGS)]] if level else []
        return heading + [self.passage() for _ in self.times(1, 3)]


@st.composite
def markdown_texts(draw, prefix="a", most_sections=3):
    """A body without frontmatter. Give two texts different one-letter prefixes."""
    writer = _Writer(draw, prefix)
    passages = writer.section(draw(st.sampled_from([0, 0, 1, 2])))
    for _ in writer.times(0, most_sections - 1):
        passages += writer.section(draw(st.sampled_from([2, 2, 3])))
    return "\n\n".join("\n".join(lines) for lines in passages) + "\n"


def token_places(text):
    """Each token of a file's text, with every place where it stands. Frontmatter is left out."""
    blocks = Document(Path("generated.md"), text).blocks
    kinds = {}
    for block in walk(blocks):
        if block.kind != "paragraph" or block.rows.start not in kinds:
            kinds |= dict.fromkeys(block.rows, "step" if block.is_step else block.kind)
    places = {}
    for row, line in enumerate(text.split("\n")):
        for token in TOKEN.findall(line) if row in kinds else ():
            places.setdefault(token, []).append(Place(kinds[row], Contexts(blocks).at(row).labels))
    return places


def token_contexts(text):
    """Each token with the context labels of the first place where it stands."""
    return {token: places[0].labels for token, places in token_places(text).items()}


def procedures(text):
    lists = {}
    for block in walk(parse(text)):
        if block.is_step:
            lists.setdefault(block.list_row, []).append(block.text)
    return list(lists.values())
