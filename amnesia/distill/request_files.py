"""Requests written to a folder, for any model to answer, and the answers read from it."""

from pathlib import Path
from typing import NamedTuple

from amnesia.core import phrases
from amnesia.core.belief import ANSWER_FILES
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import atomic_write, make_private_folder
from amnesia.core.user_files import as_text
from amnesia.distill import distiller, handout
from amnesia.distill.handout import UnusableAnswerError
from amnesia.distill.tasks import Distilled
from amnesia.model.destination import BATCH_TOKENS
from amnesia.model.messages import tokens_in
from amnesia.store import Store, requests
from amnesia.store.requests import files, ids_in


class RequestFile(NamedTuple):
    request: Path
    answer: Path
    sessions: int
    estimated_tokens: int


def write_requests(store: Store, folder: Path) -> list[RequestFile]:
    """Write the next round, and clear away the files of earlier ones that are done with."""
    make_private_folder(folder)
    requests.note_folder(store.home, folder)
    written = {}
    for its in handout.next_round(store, store.settings.model.batch_tokens or BATCH_TOKENS):
        request, answer = files(folder, its.id)
        with atomic_write(request) as file:
            file.write(its.text.encode())
        written[its.id] = RequestFile(request, answer, its.sessions, tokens_in(its.text))
    for request_id in ids_in(folder) - written.keys():
        request, answer = files(folder, request_id)
        if (known := requests.get(store, request_id)) and (known.answered or not answer.exists()):
            request.unlink(missing_ok=True)
            answer.unlink(missing_ok=True)
    return list(written.values())


def read_answers(store: Store, folder: Path) -> Distilled:
    """Take each answer in the folder, and name every one that is missing or unusable."""
    if not (found := sorted(ids_in(folder))):
        raise AmnesiaError(
            f"{folder} holds no request or answer. `amnesia distill --requests DIR` writes them."
        )
    requests.note_folder(store.home, folder)
    done = Distilled()
    for request_id in found:
        _, answer = files(folder, request_id)
        try:
            handout.take_answer(store, request_id, _read(answer), ANSWER_FILES, done)
        except UnusableAnswerError as error:
            done.bad_answers.append(f"{phrases.printable(answer.name)} {error}")
    return distiller.with_backlog(store, done)


def _read(answer: Path) -> str:
    if not answer.is_file():
        raise UnusableAnswerError("is missing. Save the model's answer under that name.")
    if answer.stat().st_size > handout.MAX_ANSWER_CHARS:
        size = phrases.size(handout.MAX_ANSWER_CHARS)
        raise UnusableAnswerError(f"is over {size}. Save only the model's JSON.")
    try:
        return as_text(answer.read_bytes())
    except UnicodeDecodeError:
        raise UnusableAnswerError("is not UTF-8 text. Save it as UTF-8.") from None
