"""The forms that a secret takes in text."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from unicodedata import normalize

from memtriage.secrets.values import (
    REDACTED,
    is_filled_in,
    is_literal,
    is_password_alone,
    is_phrase,
    is_random,
    is_unlike_a_word,
    is_unmistakable,
)


@dataclass(frozen=True)
class Shape:
    """A pattern that is tried only where one of its lower-case cues stands.

    That keeps clean text fast. The last group that matched is the value.
    """

    kind: str
    cues: tuple[str, ...]
    source: str
    accepts: Callable[[str], bool]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return compiled(self.source, re.ASCII)


def _spellings(words: str) -> tuple[str, ...]:
    """Composed and decomposed. The text itself is not normalised, for that would shift offsets."""
    return tuple(dict.fromkeys(f"{words} {normalize('NFD', words)}".split()))


@cache
def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Korean and Japanese words match in both spellings, so keep them out of [classes]."""
    either = re.sub(r"[가-힣ァ-ー]+", lambda word: f"(?:{'|'.join(_spellings(word[0]))})", pattern)
    return re.compile(either, flags)


def _shape(kind: str, cues: str, pattern: str, accepts: Callable[[str], bool]) -> Shape:
    return Shape(kind, _spellings(cues), pattern, accepts)


def _token(kind: str, cues: str, pattern: str) -> Shape:
    # Random text may hold a short "xxx" by chance, so only a blatant sample is let through.
    sample = re.compile(r"(?i)x{5}|0{8}|your[-_]|example|placeholder|redacted")
    return _shape(kind, cues, rf"(?<![A-Za-z0-9])({pattern})", lambda v: not sample.search(v))


_PASSWORD_WORDS = "비밀번호 비번 암호 패스워드 パスワード 密码 密碼"
_PASSWORD_CUES = f"pass pw {_PASSWORD_WORDS}"
PASSWORD_LABELS = _spellings(_PASSWORD_CUES)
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
# Inside a value they belong to it, unless the next setting begins there: "Password=x;User Id=y".
_NEXT_SETTING = (
    r"(?:(?:[A-Z]?[a-z]{2,30}+|[A-Z]{2,30}+|Id|Db|[_.-]){1,8}+\d?[=:]"
    r"|[A-Z][a-z]{2,20}+(?: [A-Z][A-Za-z]{1,20}+){0,3} ?="
    r"|(?i:user id|data source|initial catalog|integrated security) ?=)"
)
_INNER = (
    rf"[,;]{{1,3}}+(?!{_NEXT_SETTING})|[\]}}](?=[A-Za-z0-9!#$%&@])"
    r"|(?<=[A-Za-z0-9]{3})'(?=[A-Za-z0-9]{2})"  # not the quote of f'…' in code
)
_BARE = rf"((?![,;\]}}'])(?:{_CHARACTER}|{_INNER})*[A-Za-z0-9!#$%&+=@^_-])"
_QUOTED = rf"(?:{_QUOTE}{{1,2}}|\*\*)([!#-&(-\[\]-_a-~]{{1,200}}?)(?:{_QUOTE}|\*\*)"
_VALUE = rf"(?:{_QUOTED}|{_BARE})"
_PHRASE = rf"{_QUOTE}(\w[\w -]{{1,200}}+){_QUOTE}"
_ENDS_LINE = r"(?=[ \t]{0,40}(?:[\r\n]|\Z))"
_SENTENCE = r"""(?:\\?"|''?|[“‘「])(?! )([ !#-&(-\[\]-_a-~]{2,100}+)(?:\\?["']|[”’」])"""
_LINE_BELOW = r"(?:\r?\n[ \t>]{0,40}+){1,2}+"
_FENCE = rf"(?:```|~~~)\w{{0,12}}+{_LINE_BELOW}"
_AFTER_USER_LABEL = "|".join(f"(?<={words})" for words in ("[/&·・／号號戶户名]", "[/&] ", " and "))
_USER = rf"(?:{_QUOTE}|\*\*)?[\w.+@-]{{1,80}}+(?:{_QUOTE}|\*\*)?(?:{_GAP}[/／]{_GAP}|:)"
_LABEL_OF_BOTH = (
    rf"(?:{_AFTER_USER_LABEL})(?:{_PASSWORD}|(?i:pass))(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL})"
)
# In "ID/PW: qa@shop.test / …" the value next to the label is the user, and no secret.
_OWN_LABEL = (
    rf"(?!{_LABEL_OF_BOTH}(?![^\s/:]{{1,80}}[a-z0-9][A-Z]){_USER}"
    rf"(?=\S{{4}})\S{{0,80}}?(?:[\d@#%^&*!•]|{REDACTED})){_PASSWORD}"
)
_SAME_COMMAND = r"[^\r\n|;`]{0,160}? "

# Of two shapes that find the same value, the earlier one names it.
SHAPES = (
    _token("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    _shape("OpenAI key", "sk-", r"(?<![\w-])(sk-[\w-]{20,})", is_random),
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
    _shape("Telegram bot token", ":aa", r"(?<=\d{8}):(AA[\w-]{30,})", is_filled_in),
    _shape("Slack webhook", "hooks.slack", r"hooks\.slack\.com/\w+/([\w/]{20,})", is_random),
    _shape("Discord webhook", "/webhooks/", r"/webhooks/\d{15,22}/([\w-]{30,})", is_random),
    _shape(
        "private key",
        "private",
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[A-Z][\w-]{3,12}: [^\r\n]{1,80}+){0,200}+"
        r"([A-Za-z0-9+/=]{16,}+(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{16,}+)*+"
        r"(?:(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]++){1,2}(?=(?:\s|\\[rn])*+-----END))?)",
        bool,
    ),
    _shape(
        "password in a URL", "://", r"""://[\w.%+-]{0,100}+:([^\s/"'`\\]+)@(?=\w)""", is_literal
    ),
    _shape("bearer token", "bearer", r"(?i:bearer) {1,9}([\w.~+/=-]{11,}[\w=])", is_random),
    _shape(
        "basic credentials",
        "authorization",
        rf"(?i:authorization{_ASSIGN}{_QUOTE}?(?:basic|token)) ([\w+/=]{{12,}})",
        is_random,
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
        is_random,
    ),
    # A plain word counts only where nothing else could be meant: quoted, or alone after a label.
    _shape("password", _PASSWORD_CUES, rf"{_OWN_LABEL}(?:{_ASSIGN}|{_SAYS}){_QUOTED}", is_literal),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:{_ASSIGN}([\w-]++){_ENDS_LINE}|(?<![a-z])={_BARE})",
        is_literal,
    ),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_OWN_LABEL}(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL}| (?={_QUOTE})){_VALUE}",
        is_unlike_a_word,
    ),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:{_ASSIGN}| is ){_SENTENCE}",
        is_phrase,
    ),
    _shape("password", _PASSWORD_CUES, rf"{_PASSWORD}(?:\*\*)? {_VALUE}", is_unmistakable),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?: is)?{_ASSIGN}(?:\*\*)?{_LINE_BELOW}(?:{_FENCE})?{_VALUE}{_ENDS_LINE}",
        is_password_alone,
    ),
    # After a user's name: "ID/PW: admin / …".
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"{_LABEL_OF_BOTH}{_USER}{_VALUE}",
        is_unlike_a_word,
    ),
    _shape(
        "password",
        "cred account login 계정 账号 帳號 アカウント",
        rf"(?:(?i:cred(?:ential)?s?|account|login)|계정|账号|帳號|アカウント){_ASSIGN}{_USER}{_VALUE}",
        is_unmistakable,
    ),
    _shape("password", "passphrase", rf"(?i:passphrase)(?:{_ASSIGN}|{_SAYS}){_PHRASE}", is_literal),
    _shape(
        "password",
        "--pass sshpass mysql redis-cli curl identified",
        rf"(?:--password[= ]|sshpass -p ?|mysql{_SAME_COMMAND}-p|redis-cli{_SAME_COMMAND}-a "
        rf"""|curl{_SAME_COMMAND}(?:-u|--user) ["']?[\w.@-]{{1,60}}:|IDENTIFIED BY (?='))(?!-)"""
        + _VALUE,
        is_literal,
    ),
)
CUES = {cue: cue[-1] for shape in SHAPES for cue in shape.cues}
# Whoever stores that a text was clean stores this too, and searches again when it changes.
SHAPES_VERSION = zlib.crc32("".join(shape.source for shape in SHAPES).encode())


PASSWORD_HEADING = rf"[\s*]*+(?:\w{{1,12}} )?{_PASSWORD}[\s*]*"
CELL = rf"\s*+{_VALUE}\s*"
