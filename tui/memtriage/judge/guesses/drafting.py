"""Draft a guard's rule from a plain one-line lesson, and none that is wider than the lesson."""

import re
from dataclasses import replace
from unicodedata import normalize

from memtriage.base.word_lists import pattern, says
from memtriage.guards.examples import examples_for, path_matching
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.judge.guesses.words import DRAFTING_WORDS
from memtriage.markdown.plain import clip, without_bullet
from memtriage.memory.lesson import OPENING, Wording

_LONGEST_MESSAGE = 240
_CODE = re.compile(r"`([^`]+)`")
_FLAG = re.compile(r"--?[a-zA-Z][\w-]*", re.ASCII)
# No shell syntax, placeholder or glob, which a rule would read as plain words.
_COMMAND = re.compile(r"(?!.*(?:\.\.\.| --(?: |$)))[a-z][\w.-]*(?: [\w:./@=~-]+)*", re.ASCII)

_ASSIGNMENT = r"^\s*(?:export\s+)?[A-Za-z_][\w.-]*\s*=\s*"
_NUMBER_OR_BOOLEAN = r"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:true|false))(?:\s+#.*|\s*)$"
# A second "=" is the padding at the end of a quoted key that spans lines.
_UNQUOTED = r"""(?:[^\s"'`#=]|(?<==)#\S)"""
_ENV_LINES = {
    "NAME=my app": True,
    "export HOST = localhost": True,
    "COLOR=#ff8800": True,
    'NAME="my app"': False,
    "export HOST = 'localhost'": False,
    "PORT=3000": False,
    "DEBUG=true # for now": False,
    "EMPTY=": False,
    'KEY="first line\nsecond=line"': False,
    "# NAME=my app": False,
}


def draft_rule(rule_id: str, text: str, *titles: str) -> Rule | None:
    """`titles` are the memo's description and the headings that the text stands under."""
    if len(text) > OPENING:
        return None
    wording = Wording(text)
    stated, advice = _sentences(wording.part("lead", "rule")), _sentences(wording.part("check"))
    if not stated or "scope" in wording.parts or not all(_is("advice", each) for each in advice):
        return None
    # The ban or order is the first clause, and an alternative may follow it.
    order, *rest = re.split(r"[,;] | — |(?<= 말고| 대신) ", stated[0], maxsplit=1)
    rest += stated[1:]
    rule = _rule_for(order, rest)
    if rule is None or _is_limited(rule, wording.text, titles):
        return None
    if rule.commands and _recommends(rule, " ".join([*rest, *advice])):
        return None
    offered = rest[:1] if rule.commands else [each for each in advice if _is("instead", each)]
    instead = "".join(each[0].upper() + each[1:] for each in offered[:1])
    reason = " ".join(_sentences(wording.part("why", "symptom"))[:2])
    rule = replace(
        rule,
        id=rule_id,
        statement=clip(stated[0].replace("`", ""), _LONGEST_MESSAGE),
        reason=clip(reason.replace("`", ""), _LONGEST_MESSAGE),
        # The backticks stay, because the runner lets the command between them pass.
        instead=clip(instead and instead.removesuffix(".") + ".", _LONGEST_MESSAGE),
    )
    return replace(rule, examples=rule.examples or examples_for(rule))


def _sentences(text: str) -> list[str]:
    """Bold marks are removed, but the stars of a glob in backticks stay."""
    line = re.sub(r"(`[^`]*`)|\*\*", r"\1", " ".join(without_bullet(text).split()))
    return re.split(r"(?<=[.!]) ", line) if line else []


def _is(key: str, sentence: str) -> bool:
    """Whether the whole sentence is one of the list's, so that no word of it goes unread."""
    return bool(pattern(DRAFTING_WORDS, key).fullmatch(sentence.lower().rstrip(".!")))


def _rule_for(order: str, rest: list[str]) -> Rule | None:
    names = _CODE.findall(order)
    if _is("quote_values", order) and all(_is("bare_values", each) for each in rest):
        text = f"{_ASSIGNMENT}(?!{_NUMBER_OR_BOOLEAN}){_UNQUOTED}"
        path = path_matching(names[0])
        examples = tuple(Example(blocks, line, path) for line, blocks in _ENV_LINES.items())
        rule = Rule("", RuleKind.FORBID_TEXT, paths=(names[0],), text=text, is_regex=True)
        return replace(rule, examples=examples)
    if _is("protect", order) and _is("path", names[0]) and not rest:
        return Rule("", RuleKind.PROTECT_PATH, paths=(names[0],))
    if not all(_is("alternative", each) for each in rest):
        return None
    if _is("force_push", order):
        return Rule("", RuleKind.FORBID_FLAG, commands=("git push",), flags=("--force",))
    flags = tuple(filter(_FLAG.fullmatch, names))
    commands = tuple(name for name in names if _COMMAND.fullmatch(name) and _is("command", name))
    if len(commands) != 1:
        return None
    if flags and _is("require_flag", order):
        return Rule("", RuleKind.REQUIRE_FLAG, commands=commands, flags=flags)
    if flags and _is("forbid_flag", order):
        return Rule("", RuleKind.FORBID_FLAG, commands=commands, flags=flags)
    if not _is("forbid", order):
        return None
    head, _, last = commands[0].rpartition(" ")
    if _FLAG.fullmatch(last) and " -" not in head:
        return Rule("", RuleKind.FORBID_FLAG, commands=(head,), flags=(last,))
    kind = RuleKind.USE_INSTEAD if "`" in "".join(rest) else RuleKind.FORBID_COMMAND
    return Rule("", kind, commands=commands)


def _is_limited(rule: Rule, text: str, titles: tuple[str, ...]) -> bool:
    """Whether the memo makes an exception, or a title says when or where the rule holds."""
    titles = tuple(normalize("NFC", title) for title in titles)
    said = " ".join([text, *titles]).lower()
    if rule.is_regex:  # The rule for `.env` values already leaves numbers and booleans alone.
        said = pattern(DRAFTING_WORDS, "bare_values").sub("", said)
    if says(" ".join(said.split()), DRAFTING_WORDS, "exception"):
        return True
    # The "dev" of `prisma migrate dev` is a word of the rule, and not a place.
    for command in rule.commands:
        titles = tuple(title.replace(command, "it") for title in titles)
    return any(says(title, DRAFTING_WORDS, "scope") for title in titles)


def _recommends(rule: Rule, advice: str) -> bool:
    """Whether the advice names a form of the command, which the rule might stop."""
    command, names = rule.commands[0], set(_CODE.findall(advice))
    if rule.flags == ("--force",):
        names.discard("git push --force-with-lease")
    return any(name.startswith(command) or command.startswith(name) for name in names)
