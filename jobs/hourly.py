"""The hourly pass, for a scheduler that you set up yourself: `python jobs/hourly.py`.

`amnesia schedule install` starts the same command, and needs no checkout.
"""

from amnesia.cli import run

if __name__ == "__main__":
    run(["run", "--scheduled"])
