"""Add a rule or the skill to the user's own Claude Code configuration."""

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
    path = draft.places.skill_file("save-lesson")
    present = draft.memory.document(path)
    if present and "memtriage" not in present.text:
        raise Refusal(f"{path} is another skill of the same name. It is left alone.")
    draft.write(path, read_document(bundled("claude/skill") / "SKILL.md").text)
    return f"Install the skill {shorten(path)}"
