"""The `amnesia` command."""


def main() -> None:
    # Ingest workers import this module afresh, and must not pay for the command line.
    from amnesia.cli import run

    run()


if __name__ == "__main__":
    main()
