"""Write an entry's rule as one line, with its headings and lead-in before it."""

import re

from memtriage.changes.editing import carry, definitions
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.entries.memos import summary_of, without_comments
from memtriage.markdown.blocks import Block, parse, walk
from memtriage.markdown.code import code_spans
from memtriage.markdown.context import Context, Contexts
from memtriage.markdown.plain import plain, without_bullet
from memtriage.markdown.render import (
    as_line,
    clip_outside_code,
    labelled,
    line_with_context,
    shortened_label,
)
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import rule_sentence
from memtriage.secrets import redact

RULE_WIDTH = 200
# Characters of a private-use plane stand in for those that would end a sentence inside code.
_MARKS = " *.!?。！？"
_HIDE = {ord(mark): 0xF0000 + number for number, mark in enumerate(_MARKS)}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}
_LINK = re.compile(r"\[([^][]*)\]\([^()]*\)|\[\[([^][]*)\]\]")


def rule_of(entry: Entry) -> str:
    body = definitions.as_words(without_comments(entry.body), entry.document)
    body = redact(carry.at_margin(carry.without_scope(body, entry), entry))
    inner, rule = _statement(body)
    if not rule:
        return summary_of(entry)
    rule = clip_outside_code(_without_links(rule), RULE_WIDTH)
    caption = carry.caption_of(entry, body)
    if caption and not inner and plain(caption) not in plain(rule):
        inner = (caption,)
    labels = [_without_links(label) for label in (*carry.labels_of(entry), *inner)]
    unsaid = [shortened_label(label) for label in labels if plain(label) != plain(rule)]
    return line_with_context(labelled(rule, unsaid), Context(paths=entry.context.paths))


def _statement(body: str) -> tuple[tuple[str, ...], str]:
    """The labels above the rule inside this text, and the rule. A list is never left out."""
    sentence = _sentence(body)
    blocks = [block for block in parse(body) if block.kind not in ("comment", "ruler")]
    content = [block for block in blocks if block.kind != "heading"]
    if not content:
        return (), sentence
    block = next((block for block in content if _holds(block, sentence)), None)
    if block is None:  # The rule is a heading, so it is stated with the text that it is about.
        block = content[0]
        sentence = _sentence(block.text)
    labels = Contexts(blocks).at(block.rows.start).labels
    if block.is_step:
        return labels, as_line([step for step in blocks if step.list_row == block.list_row])
    if block.kind != "paragraph":
        is_too_long = block.kind == "item" and not labels and len(block.text) > RULE_WIDTH
        return labels, sentence if is_too_long and not block.children[1:] else as_line([block])
    below = blocks[blocks.index(block) + 1 :]
    is_last = plain(block.text[-1000:]).endswith(plain(sentence))
    if below and is_last and block in Contexts(blocks).at(below[0].rows.start).lead_ins:
        first = below[0]
        listed = [b for b in below if b.list_row == first.list_row] if first.children else [first]
        return labels, labelled(as_line(listed if first.kind == "item" else [first]), [sentence])
    return labels, sentence


def _sentence(text: str) -> str:
    spans = [span for span in code_spans(text) if not span.is_block]
    hidden = [((s.start, s.end), text[s.start : s.end].translate(_HIDE)) for s in spans]
    sentence = rule_sentence(with_spans(text, hidden)).translate(_SHOW)
    return " ".join(without_bullet(sentence).split())


def _holds(block: Block, sentence: str) -> bool:
    return any(plain(sentence) in plain(inner.text) for inner in walk([block]))


def _without_links(text: str) -> str:
    spans = code_spans(text)
    edits = [
        (match.span(), match[1] or match[2] or "")
        for match in _LINK.finditer(text)
        if not any(span.start <= match.start() < span.end for span in spans)
    ]
    return with_spans(text, edits)
