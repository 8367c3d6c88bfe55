"""Applying every rule of stripping to a text, a label or a session's events."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from amnesia.core.strip import paths
from amnesia.core.strip.answers import answers
from amnesia.core.strip.edited import edit_key
from amnesia.core.strip.errors import error_keys, headline, stated_errors
from amnesia.core.strip.fingerprint import fingerprint
from amnesia.core.strip.oversize import manageable, without_middle
from amnesia.core.strip.pastes import strip_marked_pastes, strip_unmarked_pastes
from amnesia.core.strip.plain import printable, shorten, strip_private
from amnesia.core.strip.programs import programs
from amnesia.core.strip.secrets import secret_values, strip_secrets, without_values
from amnesia.core.strip.values import SECRET, could_be_password
from amnesia.core.timeline import LIST_SEPARATOR, TYPED_KINDS, Event, Kind, Outcome, StrippedEvent

_MAX_CHARS = 4000
_MAX_LABEL_CHARS = 200
_MAX_SEARCHED_CHARS = 100_000
_MAX_SCANNED_CHARS = 200_000
_MAX_PASSES = 16
_TOOL, _FAILED = Kind.TOOL, Outcome.FAILED  # Python 3.11 is slow to look a member up


class Stripper(NamedTuple):
    """Strips one session's text. Stripping what is already stripped changes nothing.

    One removal can uncover another, as when a cut brings two halves of a text together. So the
    rules are applied until they find nothing; after the first pass the text is short.
    """

    project_folders: tuple[str, ...] = ()
    """The session's folder and its repository's root, in POSIX or Windows form."""
    keep_relative_paths: bool = True
    tops: tuple[str, ...] = ()
    """The tops of the repository's working trees. Without them, the session's folder is the top."""
    keep: paths.Keep = paths.Keep.STANDARD

    def text(self, text: str, *, typed: bool = True) -> str:
        """Strip the person's words or, when not `typed`, an assistant's reply."""
        text, clean = manageable(text), ""
        for _ in range(_MAX_PASSES):
            before, text = text, strip_marked_pastes(strip_private(printable(text)))
            if typed:
                text = strip_unmarked_pastes(without_middle(text, _MAX_SCANNED_CHARS))
            # Far more than is kept, so that a secret which this cut tears is cut away below.
            text = shorten(text, _MAX_SEARCHED_CHARS)
            if text != clean:  # or the last pass has just found nothing in it
                searched, text = text, self._redact(text, keep_relative=self.keep_relative_paths)
                clean = text if text == searched else ""
            text = shorten(text, _MAX_CHARS)
            if text == before:
                break
        return text

    def line(self, text: str, limit: int = _MAX_CHARS) -> str:
        """Strip a belief's text onto one line, so that it cannot pass for two entries of a list."""
        return self.text(shorten(" ".join(self.text(text).split()), limit))

    def saved(self, text: str, limit: int = _MAX_CHARS) -> str:
        """Strip a belief that was saved on purpose onto one line. It keeps its paths."""
        return self.keeping_paths().line(text, limit)

    def keeping_paths(self) -> "Stripper":
        """Return a stripper that keeps absolute paths, unless even relative ones are to go."""
        return self._replace(keep=paths.Keep.ALL) if self.keep_relative_paths else self

    def label(self, text: str) -> str:
        """Strip a title, a branch, or the name of a tool, model or file, to one short line."""
        return _cached_label(self, text) if len(text) <= _MAX_LABEL_CHARS else self._label(text)

    def event(self, event: Event) -> StrippedEvent:
        kind, is_tool = str(event.kind), event.kind is _TOOL
        ran = event.shell and programs(event.shell)
        if event.subagent or is_tool:
            text = ""
        elif event.shell:
            text = f"!{ran}"
        else:
            text = event.text and self.text(event.text, typed=kind in TYPED_KINDS)
        failure = printable(event.failure) if event.outcome is _FAILED else ""
        if text and kind in TYPED_KINDS:
            errors = _pasted_errors(event.text, text)
        else:
            errors = failure or (event.output and stated_errors(event.output))
        names, path_keys = _cached_edited(self, event.files) if event.files else ("", "")
        return StrippedEvent(
            event.key,
            kind,
            event.at,
            text,
            int(event.subagent),
            event.tool and self.label(event.tool),
            ran,
            names,
            event.ended_at,
            str(event.outcome) if is_tool else "",
            failure and fingerprint(failure),
            event.model and self.label(event.model),
            *event.tokens,
            error_keys(errors) if errors else "",
            path_keys,
            event.cache_write_1h,
            event.service_tier and self.label(event.service_tier),
        )

    def events(self, events: Collection[Event]) -> tuple[list[StrippedEvent], set[str]]:
        """Strip a session's events, and return too the secrets that they told."""
        stripped = [self.event(event) for event in events]
        told = {
            value
            for raw, kept in zip(events, stripped, strict=True)
            if SECRET in kept.text
            for value in secret_values(_searched(raw.text))
            # Agents mostly speak of a secret by its name, such as `db-password-2`.
            if raw.kind in TYPED_KINDS or value.isalnum() or could_be_password(value)
        }
        return without_told(stripped, told)

    def _redact(self, text: str, *, keep_relative: bool) -> str:
        text = paths.strip_absolute(strip_secrets(text), self.project_folders, self.keep)
        return text if keep_relative else paths.strip_relative(text)

    def _label(self, text: str) -> str:
        text = manageable(text)
        for _ in range(_MAX_PASSES):
            before, text = text, strip_marked_pastes(strip_private(printable(text)))
            # On its own, `feature/login` or `openai/gpt-5` is a name and not a path.
            is_name = len(text.split(maxsplit=1)) == 1
            text = self._redact(text, keep_relative=self.keep_relative_paths or is_name)
            text = shorten(" ".join(text.split()), _MAX_LABEL_CHARS)
            if text == before:
                break
        return text

    def file_names(self, files: tuple[str, ...]) -> str:
        names = (self.label(paths.file_name(file)).replace(";", ",") for file in files)
        return LIST_SEPARATOR.join(dict.fromkeys(filter(None, names)))

    def _edited(self, files: tuple[str, ...]) -> tuple[str, str]:
        """Return the edited files' names, and the hashes of their paths."""
        folder = self.project_folders[0] if self.project_folders else ""
        tops = self.tops or self.project_folders[:1]
        keys = dict.fromkeys(edit_key(file, folder, tops) for file in files if file)
        return self.file_names(files), " ".join(keys)


def without_told(
    events: list[StrippedEvent], told: Collection[str], before: str = ""
) -> tuple[list[StrippedEvent], set[str]]:
    """Take out of stripped events the secrets given in answer, and the repeats of any secret.

    `before` is the turn that precedes them. Returns the events, and all secrets now known.
    """
    known, events = set(told), list(events)
    turns = [(index, e.kind, e.text) for index, e in enumerate(events) if e.text]
    for index, text, values in answers(turns, before):
        events[index] = events[index]._replace(text=text)
        known |= values
    for index, *_ in turns if known else ():
        events[index] = events[index]._replace(text=without_values(events[index].text, known))
    return events, known


def _pasted_errors(raw: str, stripped: str) -> str:
    """Return what the person typed if it may hold an error, less what must leave no trace."""
    if "[pasted " in stripped or headline(stripped):
        return strip_secrets(_searched(raw))
    return ""


def _searched(raw: str) -> str:
    return shorten(strip_private(printable(manageable(raw))), _MAX_SEARCHED_CHARS)


# A session edits the same files again and again.
_cached_edited = lru_cache(maxsize=256)(Stripper._edited)  # noqa: SLF001
_cached_label = lru_cache(maxsize=4096)(Stripper._label)  # noqa: SLF001
