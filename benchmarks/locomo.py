"""Score search on LoCoMo: `python -m benchmarks.locomo locomo10.json [--embed]`.

The data set is by Maharana et al., 2024 (snap-research/locomo), and is not part of this project.
Each conversation becomes a history of its own, and each question is searched for as it stands.
"""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

from amnesia.core.period import Zone
from amnesia.history.browse import find_turns
from amnesia.history.ingest.pipeline import ingest
from amnesia.model.embeddings import upkeep
from amnesia.serving.opening import open_user_store

_UNANSWERABLE = 5
_INHERITED = re.compile("^(PATH|SYSTEMROOT)$|^(HF|SSL)_|_PROXY$", re.IGNORECASE)
_ZONE = Zone(UTC)


def write_history(home: Path, conversation: dict[str, Any]) -> dict[tuple[str, str], str]:
    """Write Claude Code transcripts, and return each turn's id by its session and time."""
    folder = home / ".claude" / "projects" / "locomo"
    folder.mkdir(parents=True)
    ids = {}
    for name in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
        written = f"{conversation[f'{name}_date_time']} +0000"
        start = datetime.strptime(written, "%I:%M %p on %d %B, %Y %z")
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            for position, turn in enumerate(conversation[name]):
                at = (start + timedelta(seconds=20 * position)).isoformat(timespec="milliseconds")
                role = "user" if turn["speaker"] == conversation["speaker_a"] else "assistant"
                content = [{"type": "text", "text": f"{turn['speaker']}: {turn['text']}"}]
                message = {"role": role, "id": turn["dia_id"], "content": content}
                row = {"type": role, "uuid": turn["dia_id"], "sessionId": name, "timestamp": at}
                print(json.dumps(row | {"message": message}), file=file)
                ids[f"claude-code:{name}", at] = turn["dia_id"]
    return ids


def answers(sample: dict[str, Any], *, embed: bool) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Yield each question that has evidence, with the ids of the first five hits."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, USERPROFILE=home, AMNESIA_HOME=str(Path(home, "amnesia")))
        ids = write_history(Path(home), sample["conversation"])
        with open_user_store() as store:
            ingest(store)
            if embed:
                upkeep.turn_on(store)
                upkeep.catch_up(store, (), ())
            for question in (each for each in sample["qa"] if each.get("evidence")):
                hits = find_turns(store, question["question"], 5, _ZONE)
                yield question, [ids[hit.session, hit.at] for hit in hits]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--embed", action="store_true", help="fetch and use the default model")
    options = parser.parse_args()
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    for name in [name for name in os.environ if not _INHERITED.search(name)]:
        del os.environ[name]  # a client's variable would lead to the person's own history
    recalled, first = [], []
    for sample in json.loads(options.file.read_bytes()):
        for question, found in answers(sample, embed=options.embed):
            evidence = set(question["evidence"])
            if question["category"] != _UNANSWERABLE:
                recalled.append(len(evidence.intersection(found)) / len(evidence))
            sessions = re.findall(r"D\d+", " ".join(evidence))
            first.append(any(hit.partition(":")[0] in sessions for hit in found[:1]))
    print(f"turn recall@5 {fmean(recalled):.1%} over {len(recalled)} questions")
    print(f"session hit@1 {fmean(first):.1%} over {len(first)} questions")


if __name__ == "__main__":
    main()
