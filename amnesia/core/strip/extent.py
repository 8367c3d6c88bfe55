"""Where a path ends, which is a guess when a folder's name may hold spaces."""

import re

from amnesia.core.lazy import pattern, skip
from amnesia.core.strip.standard_paths import is_standard

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
_MAX_QUOTED_CHARS = 400

_PIECE = r"""[^\s/\\"'`<>|*?:;,()\[\]{}“”‘’…—\u3000-\u303f\uff00-\uff20]"""
_NAME = (
    rf"(?:{_PIECE}++|\\[ ](?![/~])|(?<=\w)['’](?!s\b(?![/\\ ]))(?=\w)"
    rf"|[(\[{{<]{_PIECE}{{1,60}}+[)\]}}>])"
)
_UNBROKEN = pattern(rf"(?:{_NAME}|[/\\]\**+)*+")
_MORE_WORDS = pattern(rf"(?:,?[ ]{_NAME}{{1,20}}+){{1,6}}")
_SPACE = pattern(r"(?<!\\) ")
_EXTENSION = pattern(r"\w\.[A-Za-z][A-Za-z\d]{0,7}\Z")
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\ud7af]"
_LAST_NAME = r"(?=[^/\\.]*+\.*+\Z)"
# Where a sentence goes on, in a script that puts no space after a path.
_TOUCHING_WORDS = pattern(
    rf"""
      (?<=[A-Za-z\d]) (?: [をにでがはへとやも] | から | じゃ | の[中下方] | [配以直]下 )
    | (?<=\.[a-z]{{2}}) {_UNSPACED} | (?<=\.[a-z]{{3}}) {_UNSPACED} | (?<=\.[a-z]{{4}}) {_UNSPACED}
    | を
    | {_LAST_NAME} (?:
          (?<=[A-Za-z]) {_UNSPACED} | (?<=\d) [\u3041-\u309f\uac00-\ud7af]
        | (?<![\u3041-\u309f]) (?: [にでがはへ] | から | じゃ | の[中下方] | [配以直]下 )
        | (?<=[/\\]) [の下里中] | 目录 | 文件夹 | 这个 | 里面 | 下面 | (?<=[/\\]) [에을를]
      )
    """,
    re.VERBOSE,
)
_PROGRAM = pattern(r"(?:[/\\](?:s?bin|\.bin|shims|Scripts)[/\\][\w.+-]+|\.(?:sh|exe|bat|ps1|py))\Z")
_SYSTEM_PLACE = pattern(r"/(?:etc|usr|var|dev|proc|opt)/|~/\.")
_MAX_NAME_CHARS = 255
# After one of these, words are more likely the rest of the sentence than of a folder's name.
_LINKING_WORDS_TEXT = """
    a after again also an and are as at because before but by can could did does don't first for
    from has have here i if in instead into is it just like not now of on or please should since so
    than that the then there these this those to too under until use using vs was we were when where
    which while why will with without would you && -> = →
"""
_LINKING_WORDS = frozenset(_LINKING_WORDS_TEXT.split())


def path_end(line: str, start: int, known: int, *, spaces: bool = True) -> int:
    """Find the end of the path that begins at `start` and runs at least to `known`."""
    # A line without spaces may hold thousands of paths, so the words after this one come first.
    near = skip(_UNBROKEN, line[known : known + _MAX_QUOTED_CHARS], 0)
    if touching := _touching_words(line, known, known + near):
        return touching
    end = skip(_UNBROKEN, line, known)
    if spaces and line.startswith((" ", ", "), end) and not _is_whole(line[start:end]):
        if closing := _closing_quote(line, start, end):
            return closing
        while further := _across_spaces(line, start, end):
            end = skip(_UNBROKEN, line, further)
    return _touching_words(line, known, end) or known + len(line[known:end].rstrip(".!"))


def _touching_words(line: str, known: int, end: int) -> int:
    """Find where Japanese, Chinese, Korean or Thai goes on after a path, or return 0."""
    if line[known:end].isascii():
        return 0
    found = _TOUCHING_WORDS.search(line, known, min(end, known + _MAX_QUOTED_CHARS))
    return found.start() if found else 0


def _is_whole(path: str) -> bool:
    """Tell whether a path is a program or a system's file, which no further word belongs to."""
    is_system = _SYSTEM_PLACE.match(path) and is_standard(path.lower())
    return bool(is_system or _PROGRAM.search(path[-_MAX_NAME_CHARS:]))


def _closing_quote(line: str, start: int, end: int) -> int:
    """Find the closing quote, if the quotes hold a path and not a command or a list."""
    quote = _QUOTES.get(line[start - 1 : start])
    if not quote:
        return 0
    closing = line.find(quote, end, end + _MAX_QUOTED_CHARS)
    rest = line[end:closing] if closing > 0 else ""
    return closing if rest and not re.search(r" (?:--?\w|[/~|]|&&)|:", rest) else 0


def _across_spaces(line: str, start: int, end: int) -> int:
    """Find the end of a path whose last name goes on after a space, or return 0."""
    name = line[max(start, end - _MAX_NAME_CHARS) : end].replace("\\", "/").rpartition("/")[2]
    more = _MORE_WORDS.match(line, end)
    if not name or not more or name.endswith((".", "!")) or _EXTENSION.search(name):
        return 0
    words = _SPACE.split(more[0])[1:]
    capitalized = name[0].isupper()
    if "," in more[0][: -len(words[-1])] and not (capitalized and words[0][0].isupper()):
        return 0
    titled = 0
    position = end + more[0].index(" ")
    for word, following in zip(words, [*words[1:], " "], strict=True):
        position += 1 + len(word)
        # "Documents and Settings" and "Screenshot 2026-01-02 at 10.30.png" are names.
        joins_title = capitalized and (following[0].isupper() or following[0].isdigit())
        if (word.lower() in _LINKING_WORDS and not joins_title) or _starts_afresh(word):
            break
        if line.startswith(("/", "\\"), position) or _EXTENSION.search(word.rstrip(".,!")):
            return position
        capitalized = capitalized and (not word[0].islower() or joins_title)
        if capitalized and word[0].isupper():
            titled = position - word.endswith(",")
        if word.endswith((".", "!")):
            break
    return titled


def _starts_afresh(word: str) -> bool:
    """Tell whether a word is an option or the start of another path."""
    return word != "-" and word.startswith(("-", ".", "~", "$", "%", "@"))
