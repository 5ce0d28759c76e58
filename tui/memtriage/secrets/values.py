"""Whether a value is a secret itself, or only a name, a sample or a word about one."""

import re

MASK = "••••••••"
REDACTED = "REDACTED"

# These patterns are texts, which `re` compiles when it first needs one. Most stores need none.
_PLACEHOLDER = rf"""(?ix)
    {REDACTED}|•|\.\.\.|…|\*\*\*|xxx|example|placeholder|dummy|change[-_]?(?:me|this)
    |^my[-_]?(?:pass(?:word)?|secret)$|[-_]here$|^\.+/|\$\{{|\{{\{{
    |your.{{0,40}}?(?:pass|pw|secret|key|token)   # yourPassword123
    |^(?!.*(?:\d\d|[!@]))(?:.*[^a-z])?your(?![a-z]*\d[a-z])  # your-s3-login, but not Yourk3ttle
    """
# A variable, a placeholder and a path begin with one of these signs, and so do some passwords.
_SIGNS = tuple("$%<{[(/~")
_PASSWORD_AFTER_SIGN = (
    r"(?!.*(?i:pass|pw|secret|token))(?!\$(?:\d\w?|argon2\w*)\$)(?=.*[a-z])(?=.*[\d!@#])"
    r".(?:[^\W_]|[!@#$%^&*+?-]){5,}+(?<!%)"
)
_ALGORITHM = (
    r"(?:scram|s?sha|hmac|md[45]|pbkdf|argon2(?:id|i|d)?|[bs]crypt|yescrypt|crypt|aes|3?des|rsa"
    r"|ecdsa|ed25519|x?chacha|poly|blake[23][bs]?|ntlm(?:v2)?|kerberos|gssapi|oauth|saml|[ht]otp"
    r"|tls|wpa|srp|cram|digest|[hre]s(?=256|384|512)|caching_sha2_password)"
)
_ALGORITHM_NAME = (
    rf"(?i)(?:{_ALGORITHM}|gcm|cbc|ctr|psk|pss|oaep|plus|with|[-_/+.vp]|512|384|256|224|192|128|1305|2048"
    r"|4096|20|[123](?!\d))++"
)
_REFERENCE = r"""(?x)
    [A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+              # DB_PASSWORD
    |[A-Za-z_][\w?]*(?:\.[A-Za-z_][\w?]*)+!?   # process.env.PASSWORD, notes.md
    |[\w.:]+[(\[<].*                           # getpass(), Optional[str]
    |\w+://.*|[a-z_.-]+(?:/[\w.-]*)+           # where it is kept
    |(?i:[a-z_-]*(?:pass(?:word|wd)?|pwd?)[a-z_-]*)"""
_JOINED_WORDS = r"(?:[A-Za-z][a-z]++\d*+[./]){1,3}[A-Za-z][a-z]{2,}+(?:\d{2,}+!?|\d!)"
# A word that shows joined words to be code, or the place where a password is kept.
_CODE_OR_PLACE = (
    r"(?i)pass|pw|secret|vault|cred|(?<![a-z])(?:env|environ|config|conf|cfg|settings|self|this"
    r"|args|opts|options|vars?|keys?|docs?|notes?|prod|staging|dev|base|utf|u?int)(?![a-z])"
)
_DESCRIPTION = r"""(?ix)
    (?:str|string|text|varchar|char|bytes|bool|boolean|int|number|any|secret(?:str|string)?
    |none|null|nil|undefined|true|false|yes|no|ok|n/a|tbd|todo|empty|blank|unset|same|unknown
    |required|optional|hidden|hashed|encrypted|generated|changed|unchanged|reset|rotated|value|env
    |ask|see|vault|keychain|1password|bitwarden|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|md5|base64
    |aes-?\d+|utf-?8|\d\d?(?:[-+~]\w*)+|\d{4}-\d\d-\d\d)\??"""
# What a message, a label or a hint about a password says, and a row of random words does not.
_PROSE = r"""(?ix)
    \b(?:the|an?|is|are|was|be|been|has|have|do|does|not|no|must|should|can|cannot|may|will
    |of|in|on|at|to|for|from|with|without|by|as|or|and|if|it|this|that|too|only|per|via|than|please
    |see|ask|use[ds]?|same|enter|type|set|new|old|current|wrong|invalid|incorrect|required?s?
    |optional|missing|empty|blank|min(?:imum)?|max(?:imum)?|least|length|char(?:acter)?s?|digits?
    |letters?|numbers?|symbols?|(?:upper|lower)case|days?|expire[ds]|failed|error|step|field|value
    |option|flag|argument|parameter|string|random|stored|hash(?:ed)?|vault|[1]?pass(?:word|wort|e)?s?|caracteres|zeichen)\b"""


def is_filled_in(value: str) -> bool:
    if value.startswith(_SIGNS) and not re.fullmatch(_PASSWORD_AFTER_SIGN, value):
        return False
    return not re.search(_PLACEHOLDER, value) and len(set(value)) > 1


def is_literal(value: str) -> bool:
    """Whether this is the password itself, and not a word about it or the name that holds it."""
    first = re.split(r"[,;\]}']", value, maxsplit=1)[0]  # What follows may be the rest of a list.
    if first != value and (is_literal(first) or _is_name(first)):
        return is_literal(first) or (_is_scrambled(value) and is_filled_in(value))
    return (
        len(value) >= 4
        and is_filled_in(value)
        and any(character.isalnum() for character in value)
        and not _is_name(value)
    )


def _is_name(value: str) -> bool:
    if re.fullmatch(_DESCRIPTION, value) or _is_algorithm(value):
        return True
    # No code goes on with a word straight after a closing bracket.
    is_no_code = "/" not in value and (_is_scrambled(value) or re.search(r"\w[)\]]\w", value))
    return (
        bool(re.fullmatch(_REFERENCE, value)) and not is_no_code and not _is_joined_password(value)
    )


def _is_joined_password(value: str) -> bool:
    """Words with a dot or a slash between them and a number at the end: "apple.pie12"."""
    return (
        bool(re.fullmatch(_JOINED_WORDS, value))
        and not re.search(_CODE_OR_PLACE, value)
        and not any(map(_is_algorithm, re.split("[./]", value)))
    )


def _is_algorithm(value: str) -> bool:
    return bool(re.match(_ALGORITHM, value, re.IGNORECASE) and re.fullmatch(_ALGORITHM_NAME, value))


def _is_scrambled(value: str) -> bool:
    """Capitals, small letters and digits take turns too often to spell words."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", value[:200])
    has_each = all(re.search(kind, value) for kind in ("[A-Z]", "[a-z]", "[0-9]"))
    return has_each and len(pieces) >= 6 and sum(map(len, pieces)) <= 2 * len(pieces)


def is_unmistakable(value: str) -> bool:
    """Whether this is a password even where a name such as OAuth2 is as likely."""
    if len(value) < 8 or not is_literal(value) or re.search(r"/|@.*\.|@v?\d+\.|\.\d+\.", value):
        return False
    is_mixed = all(re.search(kind, value) for kind in ("[A-Za-z]", "[0-9]", r"[!$%^&*]|@\d{3}"))
    return is_mixed or _is_scrambled(value) or bool(re.fullmatch(r"[A-Za-z]+1234?5?6?", value))


def is_password_alone(value: str) -> bool:
    """Whether a value on a line of its own is a password, not a command, file or ticket."""
    ends_in_number = re.fullmatch(r"[A-Za-z][a-z]{3,}\d{2,}[a-z]*", value)
    is_setting = re.match(r"[A-Za-z_]{3,}[=:]", value)
    return not is_setting and (
        is_unmistakable(value) or (bool(ends_in_number) and is_literal(value))
    )


def is_phrase(value: str) -> bool:
    """Whether quoted words are a password, and not what a form says about one."""
    words = value.split()
    if len(words) < 2 or not is_filled_in(value) or re.search(_PROSE, value):
        return False
    are_words = len(words) >= 4 and all(re.fullmatch("[a-z]{3,}", word) for word in words)
    is_plain = all(re.fullmatch(r"[A-Za-z0-9][\w!@#$%^&*]*", word) for word in words)
    has_number = re.search(r"\d{4}|\d[!@#$%^&*]|[a-z]\d+[a-z]", value)
    return are_words or bool(is_plain and has_number and re.search("[A-Za-z]{3}", value))


def is_spaced_password(value: str) -> bool:
    """Whether several words are one password, and not a remark about one."""
    words = value.split()
    if len(words) < 2 or not is_filled_in(value) or re.search(_PROSE, value):
        return False
    if any(map(_is_name, words)) or any(word.startswith(("-", "#")) for word in words):
        return False
    last = words[-1]
    has_sign = re.search(r"\w[!@$%^&*]", last) and re.search(r"\d", value)
    is_mixed = re.search(r"[a-z]\d+[a-z]|[^\W\d]{3}\d{3}", last)
    is_dated_name = value.istitle() and re.fullmatch(r"\d{4}", last)
    return bool(has_sign or is_mixed or is_dated_name)


def is_word_list(value: str) -> bool:
    """A passphrase of ordinary words, written without quotes."""
    return is_phrase(value) and not any(map(_is_name, value.split()))


def is_numbered_word(value: str) -> bool:
    """Such as "s3cret" or "kettle47", but no count, commit or name of a test."""
    is_shaped = re.fullmatch(r"(?=.{6})[^\W\d_][^\W\d_A-Z]*+\d[^\W_]*+[!@#$%^&*]*+", value)
    is_other = re.match(r"(?i)[0-9a-f]+$|(?:test|phase|round|step|stage|case)\d\d?$", value)
    return bool(is_shaped) and not is_other and is_literal(value)


def is_password_after_dash(value: str) -> bool:
    """A dash may as well lead to a remark, so a plain word or a number does not count."""
    return is_numbered_word(value) or (_is_joined_password(value) and is_literal(value))


def is_in_other_script(value: str) -> bool:
    """Chinese and Japanese put no space between words, so a remark is one run of letters too."""
    has_digits = re.search(r"\d{3}", value) and re.search(r"[!-~]$", value)
    return bool(has_digits) and not value.isascii() and is_literal(value)


def is_argument(value: str) -> bool:
    """What follows an option such as --password, unless a sentence is about the option."""
    return (
        is_literal(value)
        and not re.fullmatch(_PROSE, value)
        and not re.fullmatch(r"\d+:\d+", value)
    )


def is_no_result(value: str) -> bool:
    """Whether the word after "pass" is a password, not a count or a result."""
    is_result = re.fullmatch(r"(?i)[\d/.%]+|done|passed|failed|green|pending|skipped|clean", value)
    return not is_result and is_argument(value)


def is_odd_password(value: str) -> bool:
    """Whether this is a password although it has brackets, bars or quotes."""
    is_call = re.match(r"[\w.]+[(\[]", value) or value.count(")") > value.count("(")
    plain = re.sub(r"""[()<>|"]""", "", value)
    is_mixed = re.search(r"[^\W\d_]{2}", plain) and re.search(r"\d\d|\d[a-z]*[*?]$", plain)
    return bool(is_mixed) and not is_call and is_literal(plain)


def is_url_password(value: str) -> bool:
    """In "host:8080/@scope" the part before the slash is a port."""
    is_port = re.match(r"(?i)(?:\d{1,5}|[a-z_]*port)/", value)
    return not is_port and is_literal(value[0] + value[1:].replace("/", "-"))


def is_key(value: str) -> bool:
    """Hexadecimal or Base64, for a label that may as well name the key of a table or a cache."""
    is_hexadecimal = re.fullmatch(r"(?i)[0-9a-f]{20,}", value)
    runs = re.findall(r"[A-Za-z0-9]{16,}", value)
    is_encoded = re.fullmatch(r"[A-Za-z0-9+/]{40,}={1,2}", value)
    changes_often = any(len(re.findall(r"\d[A-Za-z]", run)) >= 3 for run in runs)
    return is_random(value) and bool(is_hexadecimal or is_encoded or changes_often)


def is_unlike_a_word(value: str) -> bool:
    return is_literal(value) and bool(re.search(r"[\d@#$%^&*!]", value))


def is_random(value: str) -> bool:
    """Names and slugs break into words and numbers; a key mixes letters and digits in one run."""
    return is_filled_in(value) and any(
        len(run) >= 8 and not run.isalpha() and not re.fullmatch(r"[A-Za-z]+\d\d?|\d+", run)
        for run in re.findall(r"[A-Za-z0-9]+", value)
    )
