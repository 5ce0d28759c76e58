"""The paths and identifiers that an entry cites."""

import re

from memtriage.base.caching import per_entry
from memtriage.base.deferred import deferred_pattern
from memtriage.memory.entry import Entry

_TICKED = deferred_pattern(r"`([^`\n]{3,200})`")
_BARE_PATH = deferred_pattern(
    r"(?<![\w./~:@`-])(?:[\w.-]{1,60}/){1,12}[\w.-]{1,80}\.[A-Za-z]\w{0,7}\b", re.ASCII
)
_FILE = deferred_pattern(
    r"(?:\./)?((?:[\w.@\[\]()+-]+/)*[\w.@\[\]+-]*\.[A-Za-z]\w{0,7})(?::[\d,:-]+|#L[\dL-]+)?"
)
_FOLDER = deferred_pattern(r"(?:\./)?((?:[\w.@-]+/)+[\w.@-]*)")
_IDENTIFIER = deferred_pattern(r"[A-Za-z_$][\w$]*(?:(?:\.|::)[\w$]+)*(?=(?:\(.*\))?$)", re.ASCII)
_TELLING = deferred_pattern(r"[a-z][A-Z]|_|::|\(")


@per_entry
def cited_paths(entry: Entry) -> tuple[str, ...]:
    """Relative paths, in backticks or with a folder and an extension."""
    body = f"{entry.body}\n{entry.description}"
    ticked = [_FILE.fullmatch(text) or _FOLDER.fullmatch(text) for text in _TICKED.findall(body)]
    words = [word for word in body.split() if "/" in word]
    bare = [path.removeprefix("./") for word in words for path in _BARE_PATH.findall(word)]
    paths = [*(match[1].rstrip("/") for match in ticked if match), *bare]
    return tuple(path for path in dict.fromkeys(paths) if ".." not in path.split("/"))


def cited_identifiers(entry: Entry) -> list[str]:
    """Names in backticks that look like code: camelCase, snake_case, CONSTANTS and calls."""
    texts = [text for text in _TICKED.findall(entry.body) if _TELLING.search(text)]
    names = (_IDENTIFIER.match(text.partition("=")[0].strip()) for text in texts)
    return [name for name in dict.fromkeys(m[0] for m in names if m) if len(name) > 3]
