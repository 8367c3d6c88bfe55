"""Reading what is new in the clients' files into the store."""

from amnesia.ingest.pipeline import Ingested, ingest
from amnesia.ingest.problems import FileProblem

__all__ = ["FileProblem", "Ingested", "ingest"]
