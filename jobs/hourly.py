"""What a scheduler starts: read new transcripts, and learn from them."""

from amnesia.cli import run

if __name__ == "__main__":
    run(["run"])
