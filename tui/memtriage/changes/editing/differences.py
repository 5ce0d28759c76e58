"""Tell the user which commands, paths, numbers and pointers a reader's text loses or invents."""

import re

from memtriage.changes.draft import Draft
from memtriage.files.document import Document
from memtriage.markdown.code import code_spans, without_code
from memtriage.secrets import MASK

_LITERAL = re.compile(
    r"""(?ax)
      [a-z][\w+.-]{0,20}://[^\s<>()\]]+                        # an address
    | (?<![\w./~-]) [\w.~@-]* (?:[/\\][\w.@*-]+)+ /?           # a path
    | (?<![\w./~-]) [\w-]+ (?:\.[\w-]+)* /(?!\S)               # a folder
    | (?<![\w.-]) [\w-]* (?:\.[\w-]+)* \.[A-Za-z]\w+           # a file or a host
    | (?<![\w-]) --?[A-Za-z][\w-]*                             # an option
    | (?<![\w.]) [A-Za-z_]* \d \w* (?:[.,:-]\d\w*)* %?         # a number, version, date or hash
    """
)
_STEP_NUMBER = re.compile(r"(?m)^\s*\d+[.)] ")
# Programs whose names are no ordinary words, for commands that are written without backticks.
_BARE_COMMAND = re.compile(
    r"(?a)(?<![\w./-])(?:git|gh|npm|npx|pnpm|yarn|pip|uv|cargo|docker|kubectl|terraform"
    r"|sudo|rm|curl|wget|ssh|chmod|bash|sh|python3?|pytest)(?: [a-z][\w:-]*)?(?![\w/-])"
)


def literals(text: str) -> list[str]:
    """Each piece of code, and each command, path, option and number in the prose."""
    found = []
    for span in code_spans(text):
        lines = text[span.start : span.end].split("\n")
        found += [line.strip("` \t") for line in lines if not line.lstrip().startswith("~~~")]
        if span.is_block and lines[0].lstrip().startswith("```"):
            del found[-len(lines)]  # the name of the language
    prose = _STEP_NUMBER.sub("", without_code(text))
    found += [each.rstrip(".,;:") for each in _LITERAL.findall(prose)]
    found += _BARE_COMMAND.findall(prose)
    return [each for each in dict.fromkeys(found) if each]


def _absent(text: str, other: str) -> list[str]:
    """The literals of one text that do not stand whole in another."""
    present, other = set(literals(other)), " ".join(other.split())

    def stands_in_other(literal: str) -> bool:
        words = re.escape(" ".join(literal.split()))
        return bool(re.search(rf"(?a)(?<![\w./-]){words}(?![\w/-]|[.,]\w)", other))

    return [each for each in literals(text) if each not in present and not stands_in_other(each)]


def note_differences(draft: Draft, home: Document, old: str, new: str, *, source: str = "") -> None:
    """`new` replaces `old` in `home`. What it takes from `source` does not count as invented."""
    draft.has_readers_text = True
    new = draft.memory.secrets.mask(new)
    for verb, found in (
        ("loses", _absent(old, new)),
        ("invents", _absent(new, f"{old}\n\n{source}")),
    ):
        if found:
            listed = ", ".join(f"`{each}`" for each in found)
            draft.note(f"The reader's text {verb}: {listed}.")
    if old.count(MASK) > new.count(MASK):
        draft.note("The reader's text leaves out a secret.")
    known = {link.target for link in Document(home.path, old).links}
    for link in Document(home.path, new).links:
        if link.target not in known and (path := draft.memory.graph.resolve(home, link)):
            draft.note(f"The reader's text adds a pointer to {draft.places.name_of(path)}.")
