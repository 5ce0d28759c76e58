"""The format in which Claude Code writes a memo."""

import re

from memtriage.markdown import frontmatter

TYPE_PREFIX = re.compile(r"^(?:feedback[-_]|project_|reference_|user_)(?=.)")  # of a file name
ORIGIN_KEY = "originsessionid"  # the conversation that wrote the memo; keys are read in lower case


def memo_text(name: str, description: str, body: str, metadata: dict[str, str]) -> str:
    keys = {"name": name, "description": description, "node_type": "memory", **metadata}
    return frontmatter.with_keys(f"---\n---\n\n{body.rstrip()}\n", keys)
