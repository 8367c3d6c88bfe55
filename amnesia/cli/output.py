"""Printing. Results go to stdout and all else to stderr, and no text can drive the terminal."""

import codecs
import io
import os
import re
import sys
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

import orjson

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ASCII_STAND_INS = dict(zip("·–…×─░▒▓█▁▂▃▄▅▆▇", ".-~x-:+*#___===#", strict=True))
_WIDEST_PROSE = 100
_NARROWEST = 20


def tolerate_any_encoding() -> None:
    """Print a stand-in for what the terminal cannot encode, instead of failing."""
    if sys.stdout is None or sys.stderr is None:  # as under pythonw, which a scheduler starts
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    codecs.register_error("stand-in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="stand-in")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end]
    return "".join(_ASCII_STAND_INS.get(character, "?") for character in missing), error.end


def harmless(text: str) -> str:
    """Replace the control characters in text that was never stripped, such as a file's name."""
    return _UNPRINTABLE.sub("\ufffd", text)


def say(text: str = "") -> None:
    sys.stdout.write(f"{harmless(text)}\n")


def warn(text: str) -> None:
    with suppress(OSError):  # a full or closed stdout may be the very thing to report
        sys.stdout.flush()  # or, where both go to one pipe, a remark overtakes the result
    sys.stderr.write(f"{harmless(text)}\n")


def as_json(reply: object, *, one_line: bool = False) -> None:
    """Print JSON in UTF-8, whatever the terminal's encoding."""
    options = orjson.OPT_APPEND_NEWLINE | (0 if one_line else orjson.OPT_INDENT_2)
    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(reply, date.isoformat, options))
    sys.stdout.flush()


def reply(result: object, in_words: str, wants_json: bool) -> None:
    if wants_json:
        as_json(result)
    else:
        say(in_words)


def wrapped(text: str, indent: str = "", hanging: str = "") -> str:
    """Fill each line to the terminal's width. Paths stay whole, so that they can be copied."""
    import shutil
    import textwrap

    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, _WIDEST_PROSE),
        indent,
        indent + hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(map(wrapper.fill, text.split("\n")))


def hang(on: "Console", margin: "Text", text: "Text") -> None:
    """Print text wrapped to the right of a margin."""
    from rich.segment import Segments

    hung, width = type(text)(), max(on.width - len(margin), _NARROWEST)
    fits = text.plain.isprintable() and text.cell_len <= width
    for line in [text.copy()] if fits else text.wrap(on, width):
        line.rstrip()
        if line:
            hung.append_text(margin).append_text(line)
        hung.append("\n")
        margin = margin.blank_copy(" " * len(margin))
    on.print(Segments(hung.render(on)), crop=False)  # as a text, it would be laid out again


def console(*, stderr: bool = False) -> "Console":
    """Make a console with markup off, so that brackets in a person's text stay as they are."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
