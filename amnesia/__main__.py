"""The `amnesia` command."""

import gc
import sys


def main() -> None:
    # Neither a hook nor an ingest's worker can afford to import the command line.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        from amnesia.serving import hook_input, tool_filter

        hook_input.take_home(sys.argv[2:])
        if sys.argv[3:4] == ["tool"]:
            tool_filter.end_unless_watched()
        from amnesia.serving import hook

        hook.main(sys.argv[2:])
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
