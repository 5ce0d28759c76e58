"""Every way in which one file mentions another."""

import re
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from memtriage.markdown.code import code_mask, without_code


class Style(StrEnum):
    MARKDOWN = "markdown"  # [Title](file.md), or a definition: [title]: file.md
    WIKI = "wiki"  # [[name]]
    NAME = "name"  # `file.md`, `folder/`, or file.md in prose


class Link(NamedTuple):
    style: Style
    target: str  # decoded and in NFC, without an #anchor
    label: str
    span: tuple[int, int]  # offsets of the whole link
    target_span: tuple[int, int]  # offsets of the target as typed, without an #anchor
    in_code: bool = False  # inside a fence or backticks, or a comment: an example, perhaps

    @property
    def words(self) -> str:
        """What is left of it when it no longer links."""
        return self.label or self.target


_MARKDOWN = re.compile(
    r"\[(?P<label>(?:\\.|[^][\n\\]|\[[^][\n]{0,200}\]){0,600}+)\]\([ \t]*"
    r"(?:<(?P<angled>[^<>#\n]{1,300})[^<>\n]{0,300}>"
    r"|(?P<target>(?:[^()#\n\"]|\([^()\n]{0,100}\)){1,300}?)(?:#[^()\n\"]{0,300})?)"
    r"(?:[ \t]+\"[^\"\n]{0,300}\")?[ \t]*\)"
)
_DEFINITION = re.compile(
    r"(?m)(?:^|(?<=\ufeff)) {0,3}\[(?!\^)([^][\n]{1,200})\]:[ \t]+<?([^\s<>#]+\.md)\S*"
)
# In a table the bar before an alias is escaped: [[name\|alias]].
_WIKI = re.compile(
    r"\[\[((?:[^][|#\n\\]|\\(?!\|)){1,200})(?:#[^][|\n]{0,200})?(?:\\?\|([^][\n]{0,200}))?\]\]"
)
_TICKED = re.compile(r"`([^`\n*<>{}|$]{1,300}?(?:\.md|/))(?:#[^`\n]{0,200})?`")
_SUFFIX = re.compile(r"\.md(?![A-Za-z0-9_])")
_STEM_BACKWARDS = re.compile(r"[\w./~\u1100-\u11ff\u0300-\u036f\u3099\u309a-]+")
_HTML_TARGET = r"""(?i)<[a-z]+\s(?:[^<>]{0,600}?\s)?(?:src|href)=["']([^"'<>#?{$\n]{1,300})["'#?]"""
REMOTE = re.compile(r"[A-Za-z][\w+.-]+:|//")


def find_links(text: str) -> list[Link]:
    """The links to local files and folders, in order."""
    links = _markdown_links(text) + [
        Link(Style.WIKI, normalize("NFC", m[1].strip()), m[2] or "", m.span(), m.span(1))
        for m in _WIKI.finditer(text)
    ]
    if any(map(_is_local, links)):
        code = code_mask(text, last=max(link.span[0] for link in links))
        links = [k._replace(in_code=True) if code[k.span[0]] else k for k in links]
    links += _names(text, links)
    return sorted(filter(_is_local, links), key=lambda link: link.span)


def html_links(text: str) -> list[Link]:
    """The `src` and `href` of HTML tags, outside code. The span is that of the target."""
    matches = re.finditer(_HTML_TARGET, without_code(text)) if "<" in text else ()
    links = (Link(Style.MARKDOWN, unquote(m[1]), "", m.span(1), m.span(1)) for m in matches)
    return list(filter(_is_local, links))


def _is_local(link: Link) -> bool:
    return bool(link.target) and not REMOTE.match(link.target)


def _markdown_links(text: str) -> list[Link]:
    def link(match: re.Match[str], label: int | str, target: int | str) -> Link:
        decoded = normalize("NFC", unquote(match[target].strip()))
        return Link(Style.MARKDOWN, decoded, match[label], match.span(), match.span(target))

    inline = [
        link(m, "label", "angled" if m["angled"] else "target") for m in _MARKDOWN.finditer(text)
    ]
    return inline + ([link(m, 1, 2) for m in _DEFINITION.finditer(text)] if "]:" in text else [])


def _names(text: str, links: list[Link]) -> list[Link]:
    if not any(map(text.__contains__, (".md", "/`", "/#"))):
        return []
    taken = bytearray(len(text))

    def take(start: int, end: int) -> None:
        taken[start:end] = b"\1" * (end - start)

    for link in links:
        take(*link.span)
    names = []
    for match in _TICKED.finditer(text):
        if not taken[match.start(1)]:
            names.append(
                Link(Style.NAME, normalize("NFC", match[1]), "", match.span(), match.span(1))
            )
            take(*match.span())
    for match in _SUFFIX.finditer(text):
        dot = match.start()
        stem = None if taken[dot] else _STEM_BACKWARDS.match(text[max(dot - 300, 0) : dot][::-1])
        if stem:
            span = (dot - stem.end(), match.end())
            names.append(Link(Style.NAME, normalize("NFC", text[slice(*span)]), "", span, span))
    return names
