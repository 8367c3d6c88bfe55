"""The person's own questions, answered by DuckDB over a copy of the store in memory."""
