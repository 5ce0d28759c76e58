"""Keep links to a file's headings working when those headings go to several files."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.changes.editing.splice import Replacement, with_spans
from memtriage.files import git
from memtriage.files.document import Document, Unreadable
from memtriage.markdown.code import without_code
from memtriage.markdown.links import Style

_OWN_LINK = r"(?m)(?:\]\([ \t]*|^ {0,3}\[(?!\^)[^][\n]+\]:[ \t]*)<?(?=#)"
_HTML_ANCHOR = r"""<\w+\s[^<>]*?\b(?:id|name)=["']([^"']+)["']"""


def with_own_name(text: str, path: Path) -> str:
    """`[x](#part)` as `[x](CLAUDE.md#part)`, which can be rebased like any other link."""
    name = relink.href(path, path)
    ends = (match.end() for match in re.finditer(_OWN_LINK, without_code(text)))
    return with_spans(text, [((end, end), name) for end in ends])


def html_anchors(text: str) -> list[str]:
    return re.findall(_HTML_ANCHOR, without_code(text))


def follow(draft: Draft, source: Path, moved: Mapping[str, tuple[Path, str]]) -> None:
    """Aim each link to an anchor of `source` at the file and the anchor that it has now."""
    holders = {each.document for each in draft.memory.graph.references_to(source)}
    texts: dict[Path, str | None] = {}
    for document in {draft.document(source), *holders, *_other_holders(draft, source)}:
        edits = []
        for (start, end), anchor in _links_to(document, source):
            home, new = moved.get(anchor) or moved.get(anchor.lower(), (source, anchor))
            if (home, new) != (source, anchor):
                edits.append(((start, end), _aimed(document.path, home, new)))
        if edits:
            texts[document.path] = with_spans(document.text, edits)
    draft.write_all(texts)


def _other_holders(draft: Draft, source: Path) -> Iterator[Document]:
    """The repository's other Markdown files, such as a README, that name an anchor of `source`."""
    project, real = draft.places.project, Path(os.path.realpath(source))
    if not project or not draft.places.is_shared(source):
        return
    patterns = ("-e", f"{source.name}#", "-e", f"{real.name}#")
    names = git.run(project, "grep", "-lzF", *patterns, "--", "*.md") or ""
    for path in (project / name for name in names.split("\0") if name):
        if path != real:
            try:
                yield draft.document(path)
            except Unreadable as error:
                draft.note(f"Links in {draft.places.name_of(path)} are left: {error.cause}.")


def _aimed(holder: Path, home: Path, anchor: str) -> str:
    return f"{'' if home == holder else relink.href(home, holder)}#{anchor}"


def _links_to(document: Document, source: Path) -> Iterator[Replacement]:
    """The span of each target with its anchor, and that anchor."""
    targets = [
        link.target_span
        for link in document.links
        if link.style is Style.MARKDOWN and not link.in_code
        if os.path.realpath(document.path.parent / link.target) == os.path.realpath(source)
    ]
    if document.path == source:
        own = re.finditer(_OWN_LINK, without_code(document.text))
        targets += [(match.end(), match.end()) for match in own]
    for start, end in targets:
        if match := re.match(r"#([^\s)>]+)", document.text[end : end + 300]):
            yield (start, end + match.end()), normalize("NFC", unquote(match[1]))
