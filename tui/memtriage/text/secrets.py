"""Find credentials in text, and hide them."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from unicodedata import normalize

MASK = "••••••••"
REDACTED = "REDACTED"


@dataclass(frozen=True)
class Secret:
    """Where a secret's value lies, without its label or quotes."""

    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    """The secrets in order. Overlapping ones are joined, so that no part of either shows."""
    # The dotted capital I is the one letter whose lower case is longer and would shift offsets.
    lowered = text.replace("İ", "i").lower()
    # One character is found much sooner than a word, and rules out many a cue.
    cues = {cue for cue, last in _CUES.items() if last in lowered and cue in lowered}
    found = [
        secret
        for shape in (_SHAPES if cues else ())
        for cue in shape.cues
        if cue in cues
        for secret in _matches(text, lowered, cue, shape)
    ]
    if "|" in text and any(label in cues for label in _PASSWORD_LABELS):
        found += _password_columns(text)
    joined: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if joined and secret.start < joined[-1].end:
            last = joined[-1]
            joined[-1] = Secret(last.kind, last.start, max(last.end, secret.end))
        else:
            joined.append(secret)
    return joined


def mask(text: str) -> str:
    """The text as it may be shown."""
    return _replace(text, MASK)


def redact(text: str) -> str:
    """The text as it may be saved: a bare word is valid in every kind of YAML scalar."""
    return _replace(text, REDACTED)


def _replace(text: str, stand_in: str) -> str:
    parts, position = [], 0
    for secret in find_secrets(text):
        # Line by line, so that a key block keeps its line ends and indentation.
        hidden = re.sub(r"\S[^\r\n]*", stand_in, text[secret.start : secret.end])
        parts += [text[position : secret.start], hidden]
        position = secret.end
    return "".join(parts) + text[position:]


_PLACEHOLDER = re.compile(
    rf"""{REDACTED}|•|\.\.\.|…|\*\*\*|xxx|your|example|placeholder|dummy|change[-_]?(?:me|this)
    |^my[-_]?(?:pass(?:word)?|secret)$|[-_]here$|^[$%<{{\[(/~]|^\.+/|\$\{{|\{{\{{""",
    re.IGNORECASE | re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+          # DB_PASSWORD
    |[A-Za-z_][\w?]*(?:\.[A-Za-z_][\w?]*)+!?   # process.env.PASSWORD, notes.md
    |[\w.:]+[(\[<].*                           # getpass(), Optional[str]
    |\w+://.*|[a-z_.-]+(?:/[\w.-]*)+           # where it is kept
    |(?i:[a-z_-]*(?:pass(?:word|wd)?|pwd?)[a-z_-]*)""",
    re.VERBOSE,
)
_DESCRIPTION = re.compile(
    r"""(?:str|string|text|varchar|char|bytes|bool|boolean|int|number|any|secret(?:str|string)?
    |none|null|nil|undefined|true|false|yes|no|ok|n/a|tbd|todo|empty|blank|unset|same|unknown
    |required|optional|hidden|hashed|encrypted|generated|changed|unchanged|reset|rotated|value|env
    |ask|see|vault|keychain|1password|bitwarden|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|md5|base64
    |aes-?\d+|utf-?8|\d\d?(?:[-+~]\w*)+|\d{4}-\d\d-\d\d)\??""",
    re.IGNORECASE | re.VERBOSE,
)


def _is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.search(value) and len(set(value)) > 1


def _is_literal(value: str) -> bool:
    """Whether this is the password itself, and not a word about it or the name that holds it."""
    return (
        len(value) >= 4
        and _is_filled_in(value)
        and any(character.isalnum() for character in value)
        and not _REFERENCE.fullmatch(value)
        and not _DESCRIPTION.fullmatch(value)
    )


def _is_unlike_a_word(value: str) -> bool:
    return _is_literal(value) and bool(re.search(r"[\d@#$%^&*!]", value))


def _is_random(value: str) -> bool:
    """Names and slugs break into words and numbers; a key mixes letters and digits in one run."""
    return _is_filled_in(value) and any(
        len(run) >= 8 and not run.isalpha() and not re.fullmatch(r"[A-Za-z]+\d\d?|\d+", run)
        for run in re.findall(r"[A-Za-z0-9]+", value)
    )


@dataclass(frozen=True)
class _Shape:
    """A pattern that is tried only where one of its lower-case cues stands.

    That keeps clean text fast. The last group that matched is the value.
    """

    kind: str
    cues: tuple[str, ...]
    source: str
    accepts: Callable[[str], bool]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return _compile(self.source, re.ASCII)


def _spellings(words: str) -> tuple[str, ...]:
    """Composed and decomposed. The text itself is not normalised, for that would shift offsets."""
    return tuple(dict.fromkeys(f"{words} {normalize('NFD', words)}".split()))


@cache
def _compile(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Korean and Japanese words match in both spellings, so keep them out of [classes]."""
    either = re.sub(r"[가-힣ァ-ー]+", lambda word: f"(?:{'|'.join(_spellings(word[0]))})", pattern)
    return re.compile(either, flags)


def _shape(kind: str, cues: str, pattern: str, accepts: Callable[[str], bool]) -> _Shape:
    return _Shape(kind, _spellings(cues), pattern, accepts)


def _token(kind: str, cues: str, pattern: str) -> _Shape:
    # Random text may hold a short "xxx" by chance, so only a blatant sample is let through.
    sample = re.compile(r"(?i)x{5}|0{8}|your[-_]|example|placeholder|redacted")
    return _shape(kind, cues, rf"(?<![A-Za-z0-9])({pattern})", lambda v: not sample.search(v))


_PASSWORD_WORDS = "비밀번호 비번 암호 패스워드 パスワード 密码 密碼"
_PASSWORD_CUES = f"pass pw {_PASSWORD_WORDS}"
_PASSWORD_LABELS = _spellings(_PASSWORD_CUES)
_PASSWORD = (
    r"(?:(?i:pass(?:word|wd|phrase|code)|(?<=_)pass|(?<![a-z$])pw|(?<=_)pwd)(?![A-Za-z])|"
    r"(?<![A-Za-z$])[Pp]wd|" + "|".join(_PASSWORD_WORDS.split()) + ")"
)
_GAP = r"[ \t　]{0,40}+"
_QUOTE = r"""(?:\\?["']|[`“”‘’「」])"""
_CLOSE_LABEL = rf"(?:{_QUOTE}|\*\*)?{_GAP}"
_ASSIGN = rf"{_CLOSE_LABEL}(?:=>|:=|[:：=](?!=))(?:\*\*(?= ))?{_GAP}"
_NEXT_CELL = rf"{_CLOSE_LABEL}\|{_GAP}"
_SAYS = (
    rf"{_CLOSE_LABEL}(?:(?:for|of|on|to)(?: [\w.@`-]{{1,40}}){{1,4}}?(?: is|:)"
    rf"|(?:is|was)(?: now| still| set to)?:?|(?:set |changed |reset )?to|는|은|을|를|は|是|为|為)"
    rf"[:：]?{_GAP}"
)
# ASCII only, which leaves out a Korean or Japanese particle. Quotes, escapes and closing
# punctuation stay outside as well, for they may belong to the YAML around the value.
_CHARACTER = r"[!#-&(-+\--:<-\[^_a-{~]"
_BARE = rf"({_CHARACTER}*[A-Za-z0-9!#$%&+=@^_-])"
_QUOTED = rf"(?:{_QUOTE}{{1,2}}|\*\*)([!#-&(-\[\]-_a-~]{{1,200}}?)(?:{_QUOTE}|\*\*)"
_VALUE = rf"(?:{_QUOTED}|{_BARE})"
_PHRASE = rf"{_QUOTE}(\w[\w -]{{1,200}}+){_QUOTE}"
_ENDS_LINE = r"(?=[ \t]{0,40}(?:[\r\n]|\Z))"
_SAME_COMMAND = r"[^\r\n|;`]{0,160}? "

# Of two shapes that find the same value, the earlier one names it.
_SHAPES = (
    _token("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    _shape("OpenAI key", "sk-", r"(?<![\w-])(sk-[\w-]{20,})", _is_random),
    _token(
        "GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    ),
    _token("AWS access key", "akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("Slack token", "xox xapp-", r"(?:xox[abeprs]|xapp)-\d[\w-]{10,}"),
    _token("Stripe key", "sk_ rk_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    _token("Google key", "aiza gocspx-", r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}"),
    _token("GitLab token", "glpat-", r"glpat-[\w-]{20,}(?:\.[\w-]+)*"),
    _token("npm token", "npm_", r"npm_[A-Za-z0-9]{30,}"),
    _token("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{30,}"),
    _token("JSON web token", "eyj", r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"),
    _shape("Telegram bot token", ":aa", r"(?<=\d{8}):(AA[\w-]{30,})", _is_filled_in),
    _shape("Slack webhook", "hooks.slack", r"hooks\.slack\.com/\w+/([\w/]{20,})", _is_random),
    _shape("Discord webhook", "/webhooks/", r"/webhooks/\d{15,22}/([\w-]{30,})", _is_random),
    _shape(
        "private key",
        "private",
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[A-Z][\w-]{3,12}: [^\r\n]{1,80}+){0,200}+"
        r"([A-Za-z0-9+/=]{16,}+(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{16,}+)*+"
        r"(?:(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]++){1,2}(?=(?:\s|\\[rn])*+-----END))?)",
        bool,
    ),
    _shape(
        "password in a URL", "://", r"""://[\w.%+-]{0,100}+:([^\s/"'`\\]+)@(?=\w)""", _is_literal
    ),
    _shape("bearer token", "bearer", r"(?i:bearer) {1,9}([\w.~+/=-]{11,}[\w=])", _is_random),
    _shape(
        "basic credentials",
        "authorization",
        rf"(?i:authorization{_ASSIGN}{_QUOTE}?(?:basic|token)) ([\w+/=]{{12,}})",
        _is_random,
    ),
    _shape(
        "key or token",
        "key token secret 토큰 시크릿 키 トークン キー 密钥 令牌",
        r"(?:(?i:(?:(?<=api)|(?<=(?:api|app)[ _-])|(?<=access)|(?<=(?:access|secret|master)[ _-])"
        r"|(?<=(?:private|signing|service|license)[ _-])|(?<=encryption_))key"
        r"|(?<!publickey)(?<!public key )(?<!public_key_)token"
        r"|secret(?:_?key)?)|토큰|시크릿|(?<=API )키|トークン|(?<=API)キー|密钥|令牌)"
        rf"(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL}| ){_QUOTE}{{0,2}}"
        r"([\w+/=-][\w.~+/=-]{10,}[\w+/=-])",
        _is_random,
    ),
    # A plain word counts only where nothing else could be meant: quoted, or alone after a label.
    _shape("password", _PASSWORD_CUES, rf"{_PASSWORD}(?:{_ASSIGN}|{_SAYS}){_QUOTED}", _is_literal),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:{_ASSIGN}([\w-]++){_ENDS_LINE}|(?<![a-z])={_BARE})",
        _is_literal,
    ),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL}| (?={_QUOTE})){_VALUE}",
        _is_unlike_a_word,
    ),
    _shape(
        "password", "passphrase", rf"(?i:passphrase)(?:{_ASSIGN}|{_SAYS}){_PHRASE}", _is_literal
    ),
    _shape(
        "password",
        "--pass sshpass mysql redis-cli curl identified",
        rf"(?:--password[= ]|sshpass -p ?|mysql{_SAME_COMMAND}-p|redis-cli{_SAME_COMMAND}-a "
        rf"""|curl{_SAME_COMMAND}(?:-u|--user) ["']?[\w.@-]{{1,60}}:|IDENTIFIED BY (?='))(?!-)"""
        + _VALUE,
        _is_literal,
    ),
)
_CUES = {cue: cue[-1] for shape in _SHAPES for cue in shape.cues}
# Whoever stores that a text was clean stores this too, and searches again when it changes.
SHAPES_VERSION = zlib.crc32("".join(shape.source for shape in _SHAPES).encode())


def _matches(text: str, lowered: str, cue: str, shape: _Shape) -> Iterator[Secret]:
    position = 0
    while (position := lowered.find(cue, position)) >= 0:
        match = shape.pattern.match(text, position)
        value = match.lastindex if match else None
        if match and value and shape.accepts(match[value]) and not _is_alternative(match, value):
            yield Secret(shape.kind, *match.span(value))
        # Going on after a refused value too is what keeps the time linear.
        position = match.end() if match else position + 1


def _is_alternative(match: re.Match[str], value: int) -> bool:
    """Whether the bar between label and value is the "or" of a pattern, and no cell's edge."""
    text, (start, end) = match.string, match.span(value)
    if text[start - 1] != "|" or text[start - 2] in " \t":
        return False
    before = text[max(start - 400, 0) : start].rpartition("\n")[2]
    is_row = before.lstrip("\ufeff \t>").startswith("|") and before.count("`") % 2 == 0
    is_enclosed = re.search(r"""[(/"'`]""", before.rpartition(" ")[2])
    return not is_row and bool(is_enclosed or re.search(r"\.[*+]", text[start:end]))


_PASSWORD_HEADING = rf"[\s*]*+(?:\w{{1,12}} )?{_PASSWORD}[\s*]*"
_CELL = rf"\s*+{_VALUE}\s*"


def _password_columns(text: str) -> Iterator[Secret]:
    """The cells of a Markdown table that stand under a heading such as "Password"."""
    heading, filled_cell = _compile(_PASSWORD_HEADING), _compile(_CELL, re.ASCII)
    columns: set[int] = set()
    above: list[re.Match[str]] = []
    for row in re.finditer(r"(?m)^[ \t]*+\|.*", text):
        cells = list(re.compile(r"\|([^|]*)").finditer(text, *row.span()))
        if above and row.start() > above[-1].end() + 1:
            columns, above = set(), []
        if not row[0].strip("|-: \t\r"):
            columns = {n for n, cell in enumerate(above) if heading.fullmatch(cell[1])}
        for number, cell in enumerate(cells):
            value = filled_cell.fullmatch(text, *cell.span(1)) if number in columns else None
            if value and value.lastindex and _is_literal(value[value.lastindex]):
                yield Secret("password", *value.span(value.lastindex))
        above = cells
