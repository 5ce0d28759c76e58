"""The forms that a secret takes in text."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from memtriage.secrets.values import (
    REDACTED,
    is_argument,
    is_filled_in,
    is_in_other_script,
    is_key,
    is_literal,
    is_no_result,
    is_numbered_word,
    is_odd_password,
    is_password_after_dash,
    is_password_alone,
    is_phrase,
    is_random,
    is_spaced_password,
    is_unlike_a_word,
    is_unmistakable,
    is_url_password,
    is_word_list,
)


class SecretShape(NamedTuple):
    """A pattern that is tried only where one of its lower-case cues stands.

    That keeps clean text fast. The last group that matched is the value.
    """

    kind: str
    cues: tuple[str, ...]
    source: str
    accepts: Callable[[str], bool]
    after: str = ""  # a pattern that the text just before the cue must hold
    label: str = ""  # a pattern for the start, which many shapes share and so compile only once

    def match(self, text: str, position: int) -> re.Match[str] | None:
        """Match the label at this position, and return the match of `source` behind it."""
        label = compiled(self.label, re.ASCII).match(text, position)
        return label and compiled(self.source, re.ASCII).match(text, label.end())


def _spellings(words: str) -> tuple[str, ...]:
    """Composed and decomposed. The text itself is not normalised, for that would shift offsets."""
    return tuple(dict.fromkeys(f"{words} {normalize('NFD', words)}".split()))


@cache
def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Korean and Japanese words match in both spellings, so keep them out of [classes]."""
    either = re.sub(r"[가-힣ァ-ー]+", lambda word: f"(?:{'|'.join(_spellings(word[0]))})", pattern)
    return re.compile(either, flags)


def _shape(
    kind: str, cues: str, pattern: str, accepts: Callable[[str], bool], after: str = ""
) -> SecretShape:
    return SecretShape(kind, _spellings(cues), pattern, accepts, after)


def _password(label: str, rest: str, accepts: Callable[[str], bool]) -> SecretShape:
    return SecretShape("password", PASSWORD_LABELS, rest, accepts, label=label)


def _token(kind: str, cues: str, pattern: str) -> SecretShape:
    # Random text may hold a short "xxx" by chance, so only a blatant sample is let through.
    sample = re.compile(r"(?i)x{5}|0{8}|your[-_]|example|placeholder|redacted")
    return _shape(kind, cues, rf"(?<![A-Za-z0-9])({pattern})", lambda v: not sample.search(v))


_PASSWORD_WORDS = "비밀번호 비번 암호 패스워드 パスワード 暗証番号 密码 密碼 口令"
# In languages that are written with spaces. "passe" is that of "mot de passe".
_OTHER_WORDS = (
    "passwort kennwort contraseña senha mdp wachtwoord hasło heslo jelszó lösenord passord "
    "adgangskode salasana şifre parola пароль khẩu"
)
_PASSWORD_CUES = f"pass pw {_PASSWORD_WORDS} {_OTHER_WORDS}"
PASSWORD_LABELS = _spellings(_PASSWORD_CUES)
_ENGLISH = (
    r"(?:(?i:pass(?:word|wd|phrase|code)|(?<=_)pass|(?<![a-z$])pw|(?<=_)pwd)(?![A-Za-z])|"
    r"(?<![A-Za-z$])[Pp]wd|(?<![A-Za-z$])PWD(?![A-Za-z]))"
)
# A plain word after one of these is taken for a password. The words that only describe one
# ("required", "hashed") are known in English alone, and in these scripts they are not ASCII.
_SURE_LABEL = f"(?:{_ENGLISH}|{'|'.join(_PASSWORD_WORDS.split())})"
_PASSWORD = (
    rf"(?:{_SURE_LABEL}|(?iu:{'|'.join(_spellings(_OTHER_WORDS))}|(?<=mot de )passe)(?![A-Za-z]))"
)
# Also a verb and a noun: "tests pass: 42", "first pass=done".
_PASS = r"(?<![A-Za-z])(?i:pass)"
# Tried before the many shapes that have the cue "pass", which is mostly an ordinary word.
PASS_AS_LABEL = r"pass(?:w|ord|phrase|code|e\b|(?<=[_/&]pass)|(?![a-z]| (?!is |was )[a-z]))"
USER_LABEL = (
    r"(?iu:(?<![a-z])(?:user(?: ?name)?|usr|login|account|e-?mail|ssid|benutzer(?:name)?|usu[aá]rio"
    r"|utilisateur|логин|пользователь)|아이디|계정|ユーザー名?|用户名?|账号)"
)
_GAP = r"[ \t　]{0,40}+"
_QUOTE = r"""(?:\\?["']|[`“”‘’「」])"""
_CLOSE_LABEL = rf"(?:{_QUOTE}|\*\*)?{_GAP}"
_ASSIGN = rf"{_CLOSE_LABEL}(?:=>|:=|[:：=](?!=))(?:\*\*(?= ))?{_GAP}"
_NEXT_CELL = rf"{_CLOSE_LABEL}\|{_GAP}"
_SAYS = (
    rf"{_CLOSE_LABEL}(?:(?:for|of|on|to)(?: [\w.@`-]{{1,40}}){{1,4}}?(?: is|:)"
    rf"|(?:is|was)(?: now| still| set to)?:?|(?:set |changed |reset )?to"
    r"|(?:ist|lautet|est?|é)(?=[ :])|는|은|을|를|は|是|为|為)"
    rf"[:：]?{_GAP}"
)
# Latin, Greek and Cyrillic letters with their accents, and some signs that keyboards have.
_ACCENTED = r"£§°µ€\u00c0-\u052f\u1e00-\u1eff"
# A Korean or Japanese particle is left out. Quotes, escapes and closing
# punctuation stay outside as well, for they may belong to the YAML around the value.
_NO_NEXT_PARAMETER = r"(?!&[A-Za-z_]{3,30}+=)"
_CHARACTER = rf"{_NO_NEXT_PARAMETER}[!#-&(-+\--:<-\[^_a-{{~{_ACCENTED}]"
# Inside a value they belong to it, unless the next setting begins there: "Password=x;User Id=y".
_NEXT_SETTING = (
    r"(?:(?:[A-Z]?[a-z]{2,30}+|[A-Z]{2,30}+|Id|Db|[_.-]){1,8}+\d?[=:]"
    r"|[A-Z][a-z]{2,20}+(?: [A-Z][A-Za-z]{1,20}+){0,3} ?="
    r"|(?i:user id|data source|initial catalog|integrated security) ?=)"
)
_INNER = (
    rf"[,;]{{1,3}}+(?!{_NEXT_SETTING})|[\]}}](?=[A-Za-z0-9!#$%&@])"
    r"|(?<=[A-Za-z0-9])\\(?![nrt])(?=[A-Za-z0-9])"
    r"|(?<=[A-Za-z0-9]{3})'(?=[A-Za-z0-9]{2})"  # not the quote of f'…' in code
)
_LAST_CHARACTER = rf"{_NO_NEXT_PARAMETER}[A-Za-z0-9!#$%&+=@^_{_ACCENTED}-]"
_BARE = rf"((?![,;\]}}'])(?:{_CHARACTER}|{_INNER})*{_LAST_CHARACTER})"
_APOSTROPHE = r"(?<=\w)'(?=\w)"
_QUOTED = (
    rf"(?:{_QUOTE}{{1,2}}|\*\*)(?!{_PASSWORD}{_QUOTE})"  # not a label's translation
    rf"((?:[!#-&(-\[\]-_a-~{_ACCENTED}]|{_APOSTROPHE}|\\(?=\w)){{1,200}}?)"
    rf"(?!{_APOSTROPHE})(?:{_QUOTE}|\*\*)"
)
_VALUE = rf"(?:{_QUOTED}|{_BARE})"
_PHRASE = rf"{_QUOTE}(\w[\w -]{{1,200}}+){_QUOTE}"
_ENDS_LINE = r"(?=[ \t]{0,40}(?:[\r\n]|\Z))"
_SENTENCE = r"""(?:\\?"|''?|[“‘「])(?! )([ !#-&(-\[\]-_a-~]{2,100}+)(?:\\?["']|[”’」])"""
_WORD = rf"[!#-&*+\-0-9?-Z^_a-z~{_ACCENTED}]{{1,40}}+"
_WORDS = rf"({_WORD}(?: {_WORD}){{1,7}})"
_ENDS_VALUE = rf"(?={_QUOTE}|[.,;]?{_GAP}(?:[\r\n|]|\Z)|[.,;] | [(—–])"
_WORD_WITH_SIGN = rf"(?=\S{{0,40}}?\d)(?=\S{{0,40}}?\w[!@$%^&*]){_WORD}"
_ANY_SCRIPT = r"((?u:[\w!@#$%^&*+-]){4,60}+)"
_SERVICE = r"\b(?:db|ssh|ftp|vpn|smtp|wi-?fi|root|admin|sudo)"
# Any signs at all, but for those at its ends that may belong to Markdown or YAML.
_REST_OF_LINE = (
    r"""(?!["'`*\[{<“‘「])((?:(?!\]\(|</|<br|\*\*|&\w{3,30}=)[^\s,;\\`\u3000-\ud7ff\uff00-\uffef])"""
    rf"""{{6,80}}+)(?<![.:"'|\]}}”’]){_ENDS_LINE}"""
)
_LINE_BELOW = r"(?:\r?\n[ \t>]{0,40}+){1,2}+"
_FENCE = rf"(?:```|~~~)\w{{0,12}}+{_LINE_BELOW}"
_AFTER_USER_LABEL = "|".join(f"(?<={words})" for words in ("[/&·・／号號戶户名]", "[/&] ", " and "))
_USER = rf"(?:{_QUOTE}|\*\*)?[\w.+@-]{{1,80}}+(?:{_QUOTE}|\*\*)?(?:{_GAP}[/／]{_GAP}|:)"
_LABEL_OF_BOTH = (
    rf"(?:{_AFTER_USER_LABEL})(?:{_PASSWORD}|(?i:pass))(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL})"
)
# In a pair labelled "ID/PW", the value next to the label is the user, and no secret.
_OWN_LABEL = (
    rf"(?!{_LABEL_OF_BOTH}(?![^\s/:]{{1,80}}[a-z0-9][A-Z]){_USER}"
    rf"(?=\S{{4}})\S{{0,80}}?(?:[\d@#%^&*!•]|{REDACTED})){_PASSWORD}"
)
_SAME_COMMAND = r"[^\r\n|;`]{0,160}? "
_PASSWORD_OPTION = (
    r"(?:--pass(?:word|wd|phrase)?[= ]"
    r"|(?<=--(?:db|pg)-)password |(?<=--(?:ftp|ssh|key)-)password "
    r"|(?<=--(?:http|root|user)-)password |(?<=--(?:admin|proxy)-)password "
    r"|--pwd?[= ]|-(?:store|key)pass "
    r"|-pass(?:in|out)? pass:|sshpass -p ?"
    rf"|(?:mysql|mariadb|7z){_SAME_COMMAND}-p|redis-cli{_SAME_COMMAND}-a "
    rf"|(?:mongo(?:sh|dump|restore|import|export)?(?= -| mongodb)|login(?= -| \S++ -u))"
    rf"{_SAME_COMMAND}-p "
    r"(?!\d{2,5}\b)"
    rf"|(?:sqlcmd|zip|mosquitto_[ps]ub|ipmitool){_SAME_COMMAND}-P ?"
    rf"|ldap[a-z]{{3,6}}{_SAME_COMMAND}-w "
    rf"|smbclient{_SAME_COMMAND}-U ?[\w.-]{{1,60}}%"
    rf"""|curl{_SAME_COMMAND}(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])["']?[\w.@-]{{1,60}}:"""
    r"|(?i:identified by) (?='))(?!-)"
)
_COMMAND_CUES = (
    "--pass --pw password -pass -storepass -keypass sshpass mysql mariadb 7z redis-cli mongo "
    "login sqlcmd zip mosquitto_ ipmitool ldap smbclient curl identified"
)
# These keys are meant to be seen, or only find a record.
_OPEN_KEYS = "public pub publishable site cache idempotency partition object row host gpg primary"
_NO_OPEN_KEY = "".join(f"(?<!{word})(?<!{word}[_-])" for word in _OPEN_KEYS.split())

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
        "password in a URL",
        "://",
        r"""://[\w.%+-]{0,100}+(?:@[\w.-]{1,100}+)?:"""
        r"""([^\s/"'`\\]+(?=@\w)|(?:(?!://)[^\s@"'`\\]){1,100}+)@(?=\w)""",
        is_url_password,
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
    _shape(
        "key or token",
        "key",
        rf"(?i:{_NO_OPEN_KEY})(?:(?<=[A-Za-z0-9][_-])(?i:key(?:_base)?)|(?<=[a-z])Key)"
        rf"{_ASSIGN}{_QUOTE}{{0,2}}"
        r"([\w+/-]{20,}+={0,2})",
        is_key,
    ),
    _shape(
        "key or token",
        "_key=",
        rf"(?i:_{_NO_OPEN_KEY})KEY={_QUOTE}?([0-9a-f]{{8}}(?:-[0-9a-f]{{4,12}}){{4}})",
        is_random,
    ),
    # A plain word counts only where nothing else could be meant: quoted, or alone after a label.
    _password(_OWN_LABEL, rf"(?:{_ASSIGN}|{_SAYS}){_QUOTED}", is_literal),
    _password(
        _SURE_LABEL,
        rf"(?:{_ASSIGN}([\w-]++){_ENDS_LINE}|(?<![a-z])={_BARE})",
        is_literal,
    ),
    _password(
        _OWN_LABEL,
        rf"(?:{_ASSIGN}|{_SAYS}|{_NEXT_CELL}| (?={_QUOTE})){_VALUE}",
        is_unlike_a_word,
    ),
    _password(
        _PASSWORD,
        rf"(?:{_ASSIGN}| is ){_SENTENCE}",
        is_phrase,
    ),
    _password(_PASSWORD, rf"(?:\*\*)? {_VALUE}", is_unmistakable),
    _password(
        _PASSWORD,
        rf"(?: is)?{_ASSIGN}(?:\*\*)?{_LINE_BELOW}(?:{_FENCE})?{_VALUE}{_ENDS_LINE}",
        is_password_alone,
    ),
    # After a user's name: "ID/PW: admin / …".
    _password(
        _LABEL_OF_BOTH,
        rf"{_USER}{_VALUE}",
        is_unlike_a_word,
    ),
    _shape(
        "password",
        "cred account login 계정 账号 帳號 アカウント",
        rf"(?:(?i:cred(?:ential)?s?|account|login)|계정|账号|帳號|アカウント){_ASSIGN}{_USER}{_VALUE}",
        is_unmistakable,
    ),
    _shape("password", "passphrase", rf"(?i:passphrase)(?:{_ASSIGN}|{_SAYS}){_PHRASE}", is_literal),
    _shape("password", _COMMAND_CUES, _PASSWORD_OPTION + _VALUE, is_argument),
    _shape("password", _COMMAND_CUES, _PASSWORD_OPTION + _SENTENCE, is_filled_in),
    _shape("password", "pass", rf"PASSWORD(?:=| (?=')){_SENTENCE}", is_argument),
    _shape("password", "pass", rf"{_PASS}(?:{_ASSIGN}|{_NEXT_CELL}){_VALUE}", is_unmistakable),
    _shape(
        "password",
        "pass",
        rf"(?!PASS:){_PASS}{_ASSIGN}{_VALUE}",
        is_numbered_word,
        after=rf"(?i)(?:^|[^a-z ]|{_SERVICE}) *\Z",
    ),
    _shape(
        "password",
        _PASSWORD_CUES,
        rf"(?:{_PASS}|{_PASSWORD}){_ASSIGN}{_VALUE}(?! [^\W\d]++(?![=:]))",
        is_argument,
        after=rf"{USER_LABEL}{_ASSIGN}[^\s,;]{{1,80}}+[\s,;/|*>-]{{1,20}}+\Z",
    ),
    _shape(
        "password",
        "pass",
        rf"{_PASS}(?:=|: (?=\S++{_ENDS_LINE})){_VALUE}",
        is_no_result,
        after=rf"(?i)(?:{_SERVICE}|\b(?:host|ip|server)=\S{{1,80}}) \Z",
    ),
    # "Password (staging): …", "Passwort für die DB: …", "password -> …"
    _shape(
        "password",
        f"{_PASSWORD_CUES} p/w",
        rf"(?:{_OWN_LABEL}|(?i:p/w))(?: \([^()\r\n]{{1,40}}+\)|(?: (?u:[^\W\d_]){{1,20}}+){{0,4}})"
        rf"(?:{_ASSIGN}| (?:->|[-–—→]) ){_VALUE}",
        is_unmistakable,
    ),
    _password(
        _OWN_LABEL,
        rf"{_CLOSE_LABEL}(?<= )(?:->|[-–—→]) {_VALUE}{_ENDS_VALUE}",
        is_password_after_dash,
    ),
    _password(_OWN_LABEL, rf"{_ASSIGN}{_REST_OF_LINE}", is_odd_password),
    _shape(
        "password",
        "echo",
        rf"echo {_VALUE} ?\| ?(?:sudo -S|[^\r\n|]{{1,80}}?--password-stdin)",
        is_literal,
    ),
    _shape(
        "password", "htpasswd", rf"htpasswd -[a-zA-Z]{{0,3}}b\w* \S++ \S++ {_VALUE}", is_literal
    ),
    _shape("key or token", "secret", rf"(?<=_)SECRET={_VALUE}", is_unmistakable),
    # Values with spaces, or in a script that has none.
    _password(
        _OWN_LABEL,
        rf"(?:{_ASSIGN}|{_NEXT_CELL}| is )(?<!=){_QUOTE}?{_WORDS}{_ENDS_VALUE}",
        is_spaced_password,
    ),
    _password(
        _OWN_LABEL,
        rf"{_ASSIGN}(?<!=)({_WORD}(?: {_WORD_WITH_SIGN}){{1,4}})",
        is_spaced_password,
    ),
    _shape("password", "pass", rf"{_ENGLISH}{_ASSIGN}`?{_WORDS}`?{_ENDS_LINE}", is_word_list),
    _password(
        _PASSWORD,
        rf"{_ASSIGN}{_QUOTE}?{_ANY_SCRIPT}{_ENDS_VALUE}",
        is_in_other_script,
    ),
)
CUES = frozenset(cue for shape in SHAPES for cue in shape.cues)

_REMARK = r"(?:\([^()]{0,80}\))?"
PASSWORD_HEADING = rf"[\s*`]*+(?:(?u:\w){{1,12}}[ _-]?){{0,2}}?{_PASSWORD}[\s*`]*+{_REMARK}\s*"
SHORT_PASSWORD_HEADING = rf"[\s*`]*+{_PASS}[\s*`]*"
KEY_HEADING = r"(?i)[\s*`]*+(?:\w{1,12} )?(?:(?:api|access|secret)[ _]key|token|secret)[\s*`]*"
CELL = rf"\s*+(?:{_VALUE}|{_QUOTE}?(?:{_WORDS}|{_ANY_SCRIPT}){_QUOTE}?)\s*+{_REMARK}\s*"
