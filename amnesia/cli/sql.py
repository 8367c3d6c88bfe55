"""`amnesia sql`."""

from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Annotated

from amnesia.cli import listings, output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import Demo, Json, NoIngest, TimeZone, chosen_zone
from amnesia.core.period import Zone


@examples('sql "SELECT client, sum(prompts) FROM sessions GROUP BY ALL"')
def sql(
    query: Annotated[str, argument("QUERY")] = "",
    as_json: Json = False,
    tz: TimeZone = None,
    no_ingest: NoIngest = False,
    demo: Demo = False,
) -> None:
    """Ask your own question in DuckDB's SQL, over sessions, events and spans.

    QUERY is one SELECT. Without it, the tables are listed.
    """
    from amnesia.measure.sql.supervisor import QueryResult, ask

    zone = chosen_zone(tz, demo=demo)
    with opened(zone, demo=demo, catch_up=not no_ingest) as store:
        if query.strip():
            answer = ask(store, output.harmless(query.replace("\r", " ")), zone)
        else:
            from amnesia.measure.sql.tables import columns

            tables = [(name, ", ".join(names)) for name, names in columns(store).items()]
            answer = QueryResult(["table", "columns"], list(tables))
    if as_json:
        output.as_json({"columns": answer.columns, "rows": _plain(answer.rows, zone)})
    else:
        rows = [[_cell(value, zone) for value in row] for row in answer.rows]
        listings.print_rows(answer.columns, rows, cut=False)
        if not rows:
            output.warn(
                "No rows. `amnesia sql` lists the tables, and `amnesia doctor` the sources."
            )


def _plain(value: object, zone: Zone) -> object:
    """Convert a DuckDB value to one that JSON holds. An integer past 64 bits becomes text."""
    match value:
        case list() | tuple():
            return [_plain(item, zone) for item in value]
        case dict():
            return {str(key): _plain(item, zone) for key, item in value.items()}
        case datetime():
            with suppress(OverflowError, ValueError, OSError):  # 'infinity' is in no zone
                value = value.astimezone(zone.info) if value.tzinfo else value
            return value.isoformat()
        case None | float() | int() if not isinstance(value, int) or abs(value) < 1 << 63:
            return value
        case Decimal():
            return float(value)
    return str(value)


def _cell(value: object, zone: Zone) -> str:
    plain = _plain(value, zone)
    text = ", ".join(map(str, plain)) if isinstance(plain, list) else "" if plain is None else plain
    return " ".join(str(text).split())
