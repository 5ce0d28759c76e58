"""Add a rule or the skills to the user's own Claude Code configuration."""

import re

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.base.folders import bundled
from memtriage.changes.draft import Draft
from memtriage.claude.places import shorten
from memtriage.files.document import read_document
from memtriage.markdown.plain import slug


def add_user_rule(draft: Draft, intent: intents.AddUserRule) -> str:
    path = draft.free_path(draft.places.user_rules, slug(intent.title))
    heading = "" if re.match(r"\s*# ", intent.text) else f"# {intent.title}\n\n"
    draft.write(path, f"{heading}{intent.text.strip()}\n")
    draft.note("It loads in every project. The memos stay, and now show as duplicates of it.")
    return f"Add the rule {shorten(path)}"


def install_skill(draft: Draft, intent: intents.InstallSkill) -> str:
    installed, foreign = [], []
    for source in sorted(bundled("claude/skills").glob("*/SKILL.md")):
        path = draft.places.skill_file(source.parent.name)
        present = draft.memory.document(path)
        if present and "memtriage" not in present.text:
            foreign.append(f"{path} is another skill of the same name. It is left alone.")
        else:
            draft.write(path, read_document(source).text)
            installed.append(source.parent.name)
    if not installed:
        raise Refusal(" ".join(foreign))
    for sentence in foreign:
        draft.note(sentence)
    return f"Install the {'skills' if installed[1:] else 'skill'} {' and '.join(installed)}"
