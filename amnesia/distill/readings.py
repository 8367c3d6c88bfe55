"""Taking in what a model says of a session itself: its title, and where the person was stuck."""

from amnesia.distill.tasks import TEXT, list_of

SCHEMA = list_of(
    {
        "id": TEXT,
        "title": TEXT,
        "stuck": list_of(
            {
                "problem": TEXT,
                "asks": {"type": "array", "items": TEXT},
                "tried": {"type": "array", "items": TEXT},
                "outcome": {"type": "string", "enum": ["resolved", "unresolved", "unknown"]},
                "ending": TEXT,
            },
            *("problem", "asks", "outcome"),
        ),
    },
    "id",
)
