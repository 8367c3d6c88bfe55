"""What a scheduler starts: read new transcripts before a client deletes them."""

from amnesia.cli import run

if __name__ == "__main__":
    run(["ingest"])
