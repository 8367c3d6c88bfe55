"""The `amnesia` command."""

import sys


def main() -> None:
    try:
        # Ingest workers import this module afresh, and must not pay for the command line.
        from amnesia.cli import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
