"""Passwords that a sentence gives away: "the password for staging is X", in many languages.

The more loosely a value is tied to its name, the more it has to look like a password.
"""

import re
from collections.abc import Iterator
from itertools import islice

from amnesia.core.lazy import pattern, skip
from amnesia.core.strip.signs import starts
from amnesia.core.strip.values import CHARACTERS, VALUE, is_stand_in, locate, looks_like_password

# The starts of words, since many languages add an ending.
_PASSWORDS_TEXT = """
    password, passwd, passphrase, pass phrase, passcode, passwort, kennwort, wachtwoord, contraseña,
    contrasena, senha, palavra-passe, mot de passe, hasło, hasła, haslo, heslo, jelszó, lösenord,
    passord, adgangskode, salasana, şifre, sifre, parola, kata sandi, mật khẩu, парол, κωδικός,
    סיסמ, كلمة المرور, كلمة السر, رمز عبور, पासवर्ड, รหัสผ่าน, 密码, 密碼, 口令, パスワード,
    パスフレーズ, 暗証番号, 비밀번호, 패스워드, 비번
"""
# These are ordinary words too, or name things that nobody chooses.
_KEYS_TEXT = """
    api key, api-key, access key, secret, token, clave, chave, chiave, clé, schlüssel, ключ, токен,
    密钥, 秘钥, 金鑰, 密鑰, 令牌, トークン, apiキー, シークレット, 토큰, api 키
"""
_LOGINS = ("login", "log in", "sign in", "credentials", "creds", "账号", "帳號", "логин")
_PASSWORDS, _KEYS = (
    tuple(map(str.strip, text.split(","))) for text in (_PASSWORDS_TEXT, _KEYS_TEXT)
)
_SHORT = ("pw", "pin ", "pin:", "mdp")
PASSWORD_SIGNS = frozenset({*_PASSWORDS, *_KEYS, *_LOGINS, *_SHORT})

NAME = pattern(
    rf"(?P<password>(?:{'|'.join(_PASSWORDS)})"
    r"(?:(?<![\x00-\u0dff])|[a-zа-яçğıöşüא-ת]{0,3}+(?![a-z]|_[^\W_]))"
    r"|\b(?:pwd?|mdp)(?![a-z_]))|(?P<pin>\bpin(?: code)?\b)"
    rf"|(?P<key>(?:{'|'.join(_KEYS)})(?:(?<![\x00-\u0dff])|(?![a-z_])))"
    rf"|{'|'.join(_LOGINS)}",
    re.IGNORECASE,
)
"""Matches a word for a password, a key or a login."""

LINK = r"""
    (?: \b (?i: is|was|are|be|ist|lautet|est|es|é|era|è|er|är|jest|je|adalah|là|это|теперь|הוא|היא
              | هي|هو|است ) \b
      | ['’]s\b | [:：=＝是为為はが는은가]|คือ | [—–→] | [-=]> )
"""
"""A part of a verbose pattern: what ties a value to its name."""

_SPACE = r"[ \t\u00a0\u3000]{0,20}+"
_FILLER = r"""(?: (?i:now|still|just|simply|always|currently|actually|set[ ]to) [ ] | [:：、] )"""
_FOR = r"(?i:for|of|on|to|at|de|del|do|da|du|di|para|pour|per|für|von|voor|dla|для|от|к)"
_TIGHT = pattern(
    rf"""
    (?: [ ]{_FOR} (?P<whose> (?:[ ][^\s:：=,;?!]{{1,40}}){{1,4}}? ) )? (?:\*\*)? {_SPACE}
    (?P<link> {LINK} | (?: (?<=\*\*[ ]) | \| ) (?=[ ]?`) )  # or the end of a label
    (?:\*\*(?=\s))? {_SPACE} {_FILLER}? {_SPACE} {VALUE}
    """,
    re.VERBOSE,
)
_USER_BEFORE = pattern(
    r"(?:\b(?:in as|user:|username:?) \S+|@[\w.-]+\W?) (?:with|and) (?:the[ ])?\Z"
)
_UNLINKED = pattern(rf"(?P<link>[ ]){VALUE}", re.VERBOSE)
# The rest of a sentence, the line after a colon or heading, and the rest of a word at the limit.
_CLAUSE = pattern(
    r"(?:(?![.?!;][ \n])[^\n。？！；]){0,120}+"
    r"(?:(?<=[:：])\s{1,4}+|(?<=word|rd\*\*)\n{1,2}+)?[!-~]{0,500}+"
)
_CANDIDATE = pattern(rf"(?![:=(|]|\*\*\s) {VALUE}", re.VERBOSE)
_LINKED = pattern(
    rf"""
    (?: {LINK} | [ ](?:to|from|auf|para|por|en|на|-)[ ] | [成を（] | [ ][(|]
      | (?<=[\w)]) (?: \*\*? | __? | ` | </\w{{1,6}}> ) (?=\s) )  # a label ends
    (?:\*\*)? \s*+ {_FILLER}? \s*+ \Z
    """,
    re.VERBOSE,
)
_MAX_LINK_CHARS = 24
_MAX_WORDS_BETWEEN = 8
_PAIR = pattern(
    rf"""
    (?:\*\*)? (?: [ ](?:with|as|using) | {_SPACE}{LINK} | (?=[ ]) ) (?:\*\*)? {_SPACE}
    (?P<user> [`"']?[\w.@+-]{{2,60}}+[`"']? )
    (?: [ ]?/[ ]? | : ) {VALUE}
    """,
    re.VERBOSE,
)
_VALUE_FIRST = pattern(
    rf"""
    (?<![{CHARACTERS}]) {VALUE}
    (?: [ ](?:is|as|for|ist|als|como|comme|é|es|est) [ ](?:\w+[ ]){{0,3}}
      | [ ]?(?:作为|作為|[是当做がを]) \w{{0,6}} ) \Z
    """,
    re.VERBOSE,
)
_MAX_CHARS_BEFORE = 100
_DIGIT_OR_SYMBOL = pattern(r"[\d!@#$%^&*]")
_CLAUSE_END = pattern(r"[.!]*+(?:[ ]*+(?:\n|\Z)|[,;)]|(?<=[.!])[ ])")
_UNIT = pattern(
    r" ?(?:[位个個次文桁回자]|(?i:char|bit|byte|digit|time|iter|round|sec|token|line|симв))"
)
_DEFAULTS = frozenset({"admin", "root", "postgres", "changeme", "guest", "qwerty", "letmein"})
_USERS = frozenset({"admin", "administrator", "root", "postgres", "demo", "guest", "test", "sa"})
_ROLES = frozenset({"user", "member", "editor", "viewer", "owner", "pass", "logout", "register"})
# What is said about a password, in place of what it is.
_DESCRIPTION = pattern(
    r"""
      .*(?:ed|ing|[ai]ble|ive|ous|ly|al|ful|less|ent|ant|ary|ory|ic|ish(?<!fish)|case|text|where)\Z
    | (?:in|un)?(?:correct|valid|safe|secure|set|known|sent|clear)\Z
    | .*(?:crypt|hash|ldap|argon|sha\d|base64|utf8)
    | (?: wrong|right|empty|blank|fine|good|bad|ok|okay|weak|strong|long|short|old|new|same|gone
        | lost|null|here|there|below|above|hidden|shown|given|taken|chosen|broken|stolen|written
        | forgotten|kept|read|reset|stale|ready|done|unique|random|private|secret|plain|simple|easy
        | hard|complex|enough|mine|yours|ours|theirs|not|what|that|this|it|in|out|on|off|up|too
        | now|next|again|default|key|true|false|better|worse|back|live|dead|fake|one|both|so
        | auth|authentication|login|storage|support|prompt ) \Z
    """,
    re.VERBOSE,
)
_MIN_PLAIN_CHARS = 4
_MIN_KEY_CHARS = 8


def told_passwords(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Yield where each password or key stands that the words around it announce."""
    for name in names(text, signs):
        if name.lastgroup:
            yield from _tightly_tied(name)
        if name.lastgroup in {"password", "key"}:
            yield from _loosely_tied(name)
        if name.lastgroup in {"password", None} and (pair := _PAIR.match(text, name.end())):
            yield from _paired(name, pair)


def is_plain_password(value: str) -> bool:
    """Tell whether a plain word could be a password, and not a remark on one or a blank for one."""
    lowered = value.lower()
    return (
        len(value) >= _MIN_PLAIN_CHARS
        and value.isascii()
        and value.isalnum()
        and not (is_stand_in(value) or _DESCRIPTION.match(lowered) or NAME.fullmatch(lowered))
    )


def names(text: str, signs: set[str]) -> Iterator[re.Match[str]]:
    """Find the names by plain search, which is many times quicker than their pattern."""
    for start in starts(text, signs & PASSWORD_SIGNS):
        if name := NAME.match(text, start):
            yield name


def _tightly_tied(name: re.Match[str]) -> Iterator[tuple[int, int]]:
    text = name.string
    if not (found := _TIGHT.match(text, name.end()) or _after_its_user(name)):
        return
    start, end, is_quoted = locate(found)
    value, link = text[start:end], found["link"].lower()
    if value.isdigit():
        is_told = len(value) >= _MIN_PLAIN_CHARS and not (name["key"] or _UNIT.match(text, end))
    elif looks_like_password(value.replace(".", "")):  # here, a dot makes no file's name
        is_told = not name["key"] or len(value) >= _MIN_KEY_CHARS
    elif not name["password"] or is_stand_in(value) or text.startswith("?", end - 1):
        is_told = False
    elif is_quoted and found["value"][0] != "`":  # backticks hold the names of things
        is_told = not _DESCRIPTION.match(value.lower())
    else:
        word = value.rstrip("!")
        is_told = (
            word.isascii()
            and word.isalnum()
            and len(word) >= _MIN_PLAIN_CHARS
            and not _DESCRIPTION.match(word.lower())
            and _may_be_a_word(name, link, word, found.end() if is_quoted else start + len(word))
        )
    if is_told:
        yield start, end


def _after_its_user(name: re.Match[str]) -> re.Match[str] | None:
    """Match the value in "as kim with password X", which needs no link."""
    before = max(0, name.start() - _MAX_CHARS_BEFORE), name.start()
    has_user = name["password"] and _USER_BEFORE.search(name.string, *before)
    return _UNLINKED.match(name.string, name.end()) if has_user else None


def _may_be_a_word(name: re.Match[str], link: str, word: str, end: int) -> bool:
    """Tell whether a plain word here can only be the password, and not the rest of the sentence."""
    if word.lower() in _DEFAULTS or link in {"", "|"}:
        return True
    ends_clause = bool(_CLAUSE_END.match(name.string, end))
    if name[0][0] >= "\u0370":  # among words of another script, a Latin one stands out
        return not word.isupper() and (ends_clause or not name.string[end : end + 2].isascii())
    is_english = name[0].lower().startswith(("password", "passphrase", "passcode"))
    return ends_clause and (link in " :：=＝" or (is_english and link in {"is", "was"}))


def _loosely_tied(name: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Look at the values that follow a name or a link in its clause, and at one before it."""
    text, after = name.string, name.end()
    limit = skip(_CLAUSE, text, after)
    reach = 1 if name["key"] else _MAX_WORDS_BETWEEN + 1
    for found in islice(_CANDIDATE.finditer(text, after, limit), reach):
        start = found.start()
        # Only in a script without spaces may a value touch its name.
        is_next = text[after:start].isspace() or (start == after and name[0][-1] >= "\u0e00")
        if is_next or _LINKED.search(text, max(after, start - _MAX_LINK_CHARS), start):
            yield from _if_it_looks_like_one(name, found)
    before = max(0, name.start() - _MAX_CHARS_BEFORE), name.start()
    if _DIGIT_OR_SYMBOL.search(text, *before) and (first := _VALUE_FIRST.search(text, *before)):
        yield from _if_it_looks_like_one(name, first)


def _paired(name: re.Match[str], pair: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Judge what follows a user. A plain word counts if the user is plainly one."""
    start, end, is_quoted = locate(pair)
    is_user = pair["user"].strip("`\"'") in _USERS or (is_quoted and " / " in pair[0])
    if (
        is_user
        and is_plain_password(name.string[start:end])
        and name.string[start:end] not in _ROLES
    ):
        yield start, end
    else:
        yield from _if_it_looks_like_one(name, pair)


def _if_it_looks_like_one(name: re.Match[str], found: re.Match[str]) -> Iterator[tuple[int, int]]:
    start, end, _ = locate(found)
    value = name.string[start:end]
    is_key = len(value) >= _MIN_KEY_CHARS and not value.isdigit()
    is_amount = value.isdigit() and _UNIT.match(name.string, end)
    if looks_like_password(value) and not is_amount and (is_key or not name["key"]):
        yield start, end
