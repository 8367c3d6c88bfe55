"""Links and codes that log in whoever uses them first, and addresses that are their own key."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.signs import starts
from amnesia.core.strip.values import is_opaque

_AFTER_HOST = r"(?P<path>/(?:#/)?[\w./@%~=+:-]*+)?(?P<query>[?#][!#-&+-;=?-Z_a-z~]*+)?"
_URL = pattern(rf"://(?P<host>[\w.:-]++){_AFTER_HOST}", re.ASCII)
_LOGIN_HOST = pattern(rf"(?P<host>login\.(?<![\w/.-]login\.)\w++\.[\w.]++){_AFTER_HOST}", re.ASCII)
_GRANTING = pattern(
    r"""
    (?<![a-z]) (?: log-?[io]n | sign[_-]?in | o?auth(?:orize|enticate)? | sso | verif(?:y|ication)
                 | confirm(?:ation)? | reset | recover | invit(?:e|ation)s? | magic
                 | activat(?:e|ion) | claim | device | otp | pair | join | token | (?:web)?hooks? )
    (?![a-z])
    """,
    re.VERBOSE,
)
# What follows one of these is an id or a page's name, whatever the folder above it is called.
_NAMING = frozenset({"blob", "commit", "commits", "compare", "pull", "runs", "tree", "users"})
_WEBHOOK = pattern(
    r"hooks\.slack\.com/(?:services|workflows|triggers)/|\.office\.com/webhook(?:b2)?/"
    r"|discord(?:app)?\.com/api/webhooks/|hooks\.zapier\.com/hooks/catch/"
)
_SEGMENTS_BACK = 2
_GROUPED = r"(?![A-Z]++-\d++\b(?!-))[A-Z\d]{3,5}(?:-[A-Z\d]{3,5}){1,4}"
_LINK_CODE = pattern(rf"{_GROUPED}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{{10,}}")
_NUMBER_CODE = pattern(r"\d{6,8}")
_PARAMETER = pattern(
    r"""
    [?&#] (?: (?P<sure> (?:user|device|login|auth|oob|invite|verification|confirmation|reset)_?code
                      | otp | token_hash | magic )
            | code | session | t | k )
    = (?P<value> [\w%.~-]{3,}\w )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DEVICE_CODE = pattern(rf"(?i:code|enter):?[ ][*`]*(?P<value>{_GROUPED})\b")
_CODE_NAMES_TEXT = """
    one-time, one time code, verification code, confirmation code, login code, sign-in code,
    device code, user code, auth code, authorization code, authentication code, security code,
    pairing code, recovery code, backup code, access code, sms code, enter code, enter the code,
    enter this code, otp, 2fa, mfa, bestätigungscode, code de vérification, código de verifica,
    код подтверждения, 验证码, 驗證碼, 認証コード, 確認コード, ワンタイム, 인증번호, 인증 코드
"""
CODE_SIGNS = frozenset(map(str.strip, _CODE_NAMES_TEXT.split(",")))
_CODE_NAME = pattern(
    r"(?<![a-su-z\d])(?:one-time (?:\w+ )?(?:code|password|passcode|pin)|otp|2fa|mfa)(?![a-z\d])",
    re.IGNORECASE,
)
_VAGUE_SIGNS = ("one-time", "otp", "2fa", "mfa")
_CODE = pattern(
    rf"""
    [^\W\d]{{0,8}}? (?:[ ](?i:codes?|below|is|was|ist|est|es|é))* (?:[ ]\([^()\n]{{1,40}}\))?
    [\s:：=*`"'「]{{0,12}}+
    (?<![A-Za-z\d])
    (?P<value> {_GROUPED} | \d{{3}}[ -]\d{{3}} | \d{{5,8}} | (?=[A-Z]*\d)[A-Z\d]{{6,10}}
             | (?<![a-z][ ])\d{{4}} | [a-f\d]{{5}}-[a-f\d]{{5}} )
    (?![A-Za-z\d_-]|\.\d)
    """,
    re.VERBOSE,
)


def one_time_secrets(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Yield where each code stands, and the part of each link that grants access."""
    if "://" in text or "login" in signs:
        for url in _urls(text):
            yield from _in_link(url)
        if "/device" in text:
            yield from (found.span("value") for found in _DEVICE_CODE.finditer(text))
    for _, end in code_names(text, signs):
        if code := _CODE.match(text, end):
            yield code.span("value")


def code_names(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Find the words for a one-time code."""
    for sign in signs & CODE_SIGNS:
        for start in starts(text, {sign}):
            if sign not in _VAGUE_SIGNS:
                yield start, start + len(sign)
            elif name := _CODE_NAME.match(text, start):
                yield name.span()


def _urls(text: str) -> Iterator[re.Match[str]]:
    """Find URLs, and the addresses of login servers that are written without a scheme."""
    yield from _URL.finditer(text)
    yield from _LOGIN_HOST.finditer(text) if "login." in text else ()


def _in_link(url: re.Match[str]) -> Iterator[tuple[int, int]]:
    text, path = url.string, (url["path"] or "").rstrip(".:")
    start = url.end("host")
    if (hook := _WEBHOOK.search(text, url.start(), url.end())) and hook.end() < start + len(path):
        yield hook.end(), start + len(path)
    is_granting = bool(_GRANTING.search(url[0].lower()))
    above = [url["host"].partition(".")[0]]
    for segment in path.split("/")[1:] if is_granting else ():
        start += 1 + len(segment)
        is_code = _LINK_CODE.fullmatch(segment) or (is_opaque(segment) and not segment.isdigit())
        if (
            is_code
            and above[-1] not in _NAMING
            and _GRANTING.search(" ".join(above[-_SEGMENTS_BACK:]))
        ):
            yield start - len(segment), start
        above.append(segment.lower())
    for found in _PARAMETER.finditer(text, *url.span("query")) if url["query"] else ():
        value = found["value"]
        could_be = _LINK_CODE.fullmatch(value) or is_opaque(value) or _NUMBER_CODE.fullmatch(value)
        if found["sure"] or (is_granting and could_be):
            yield found.span("value")
