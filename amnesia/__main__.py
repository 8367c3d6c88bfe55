"""The `amnesia` command."""

import gc
import os
import sys


def main() -> None:
    if sys.platform == "win32":
        # Or a project's own git.exe would be run in place of git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        if "AMD64" in sys.version:  # a client may leave it out, and polars then fails to load
            os.environ.setdefault("PROCESSOR_ARCHITECTURE", "AMD64")
    # Neither a hook nor an ingest's worker can afford to import the command line.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        if "--home" in sys.argv[:-1]:
            os.environ["AMNESIA_HOME"] = sys.argv[sys.argv.index("--home") + 1]
        if sys.argv[3:4] == ["tool"]:
            from amnesia.serving.hooks import stdin

            stdin.end_unless_watched()
        from amnesia.serving.hooks.main import main as hook

        hook(sys.argv[2:])
    gc.set_threshold(200_000)  # importing and parsing make many objects, and hardly a cycle
    try:
        from amnesia.cli import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # or Python walks every object several times on its way out


if __name__ == "__main__":
    main()
