"""What a query may use, and what is said when it needs more."""

from amnesia.core import phrases
from amnesia.core.errors import UsageError

MAX_ROWS = 1_000_000
MAX_ROW_BYTES = 10_000_000
MAX_SECONDS = 30
MEMORY_PER_TABLE_BYTE = 4
SPARE_MEMORY_BYTES = 256_000_000
"""What a query may use beyond `MEMORY_PER_TABLE_BYTE` times the tables that it names."""


def exceeded(limit: str) -> UsageError:
    return UsageError(
        f"{limit} Add a LIMIT or a WHERE, or query the file from `amnesia export timeline.parquet`."
    )


def out_of_memory() -> UsageError:
    return exceeded(
        f"A query may use {MEMORY_PER_TABLE_BYTE} times the memory of its tables, and "
        f"{phrases.size(SPARE_MEMORY_BYTES)} more. This one needs more."
    )
