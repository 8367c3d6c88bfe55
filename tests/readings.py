"""A session that the counting does not see as stuck, and a model's answer about it."""

import json

from tests.measure.stuck.history import ask

ASKS = (
    "make the invoice total match the ledger",
    "customers abroad are a cent short",
    "Berlin pays 9.99 where accounting expects 10",
)
THANKS = "accounting signed it off"
TITLE = "Rounding of zanzibar invoices"
PROBLEM = "Zanzibar totals are a cent off"
TRIED = "Rounded each zanzibar line first."


def invoices(home, *later, **options):
    return ask(home, *ASKS, *later, **options)


def episode(*asks, **fields):
    usual = {"problem": PROBLEM, "tried": [TRIED], "outcome": "unknown"}
    return usual | {"asks": list(asks or ASKS)} | fields


def entry(*episodes, session="claude-code:s1", title=TITLE):
    return {"id": session, "title": title, "stuck": list(episodes)}


def answer(amnesia, *entries, **fields):
    """Have the waiting sessions read through request files, with this answer."""
    folder = amnesia.folder.with_name("requests")
    amnesia.json("distill", "--requests", folder, "--yes")
    (request,) = folder.glob("*.request.txt")
    reply = request.with_name(request.name.replace("request.txt", "answer.json"))
    reply.write_text(json.dumps({"beliefs": [], "sessions": list(entries)} | fields), "utf-8")
    done = amnesia.json("distill", "--answers", folder)
    for file in folder.glob("*"):
        file.unlink()
    return done


def title(amnesia, session="claude-code:s1"):
    return amnesia.sessions()[session]["title"]
