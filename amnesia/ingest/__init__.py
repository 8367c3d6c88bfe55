"""Reading what is new in the clients' files into the store."""

from amnesia.ingest.pipeline import FileProblem, Ingested, ingest

__all__ = ["FileProblem", "Ingested", "ingest"]
