"""Whether the titles around a rule say where it holds: an environment, a branch or a host."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from memtriage.guards.rule import Rule
from memtriage.judge.guesses.drafting.memo import without_fences
from memtriage.judge.guesses.drafting.shape import Shape, words
from memtriage.memory.lesson import Wording

# A heading, an underlined or bold line, or an opening line that is no sentence.
_TITLE = re.compile(
    r"""(?mx) ^[ ]{0,3}\#{1,6}[ ]+(.+)
    | ^(.+)\n(?:=+|-{2,})[ ]*$
    | ^(?:\*\*|__)([^*\n]+)(?:\*\*|__)[ ]*$
    | \A(.{0,80}[^.!?。\s])[ ]*\n(?=\n|[-*][ ])"""
)


def is_scoped(
    rule: Rule, stating: Shape, text: str, description: str, above: Iterable[str]
) -> bool:
    """`above` holds the titles that stand over the text in its file."""
    outer = [normalize("NFC", title) for title in above]
    if any(Shape(title).says("setting") for title in outer):
        return True
    titles = [*outer, *_titles(text), normalize("NFC", description)]
    return any(_names_a_place(title.replace(stating.sentence, ""), rule) for title in titles)


def _titles(text: str) -> list[str]:
    """But for those that tell of the reason, such as "Why: production broke"."""
    prose = without_fences(Wording(text).text)
    titles = [match[match.lastindex or 0] for match in _TITLE.finditer(prose)]
    return [title for title in titles if not Wording(title).part("why", "symptom", "source")]


def _names_a_place(title: str, rule: Rule) -> bool:
    # The "dev" of `prisma migrate dev` is a word of the rule itself.
    for own in (*rule.commands, *rule.paths):
        title = re.sub(rf"(?<![\w/.-])`?{re.escape(own)}`?(?![\w/-])", "it", title)
    shape = Shape(title)
    return shape.says("place") or any(words("place_name").fullmatch(n.lower()) for n in shape.names)
