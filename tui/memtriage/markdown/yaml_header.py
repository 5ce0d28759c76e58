"""The text between the lines of frontmatter, as the YAML libraries read it."""

from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

# A base loader leaves every value a string, and expands no merge key. The one in C is optional.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# The loader in Python raises the last two for an escape that names no character.
_INVALID_YAML = (yaml.YAMLError, TypeError, ValueError, OverflowError)


class _TextHandler(YAMLHandler):
    def load(self, fm: str, **kwargs: object) -> Any:
        return super().load(fm, Loader=_LOADER)


def load(header: str) -> dict[str, Any]:
    """The values as python-frontmatter reads them. Empty if the header is not valid YAML."""
    try:
        return dict(frontmatter.parse(f"---\n{header}---\n", handler=_TextHandler())[0])
    except _INVALID_YAML:
        return {}


def nests_deeper_than(header: str, limit: int) -> bool:
    """Count the nesting in the parser's events, without loading the values."""
    depth = 0
    try:
        for event in yaml.parse(header, Loader=_LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limit:
                return True
    except _INVALID_YAML as error:  # The scanner reads ahead, and may meet its own limit first.
        return "nesting" in str(error)
    return False


def inner_pairs(text: str) -> list[str] | None:
    """Each `key: value` under the first key, as it was typed. None if there is no mapping."""
    try:
        root = yaml.compose(text, Loader=yaml.BaseLoader)
        node = root.value[0][1] if root else None
    except _INVALID_YAML:
        return None
    if not isinstance(node, yaml.MappingNode):
        return None
    return [text[key.start_mark.index : value.end_mark.index] for key, value in node.value]
