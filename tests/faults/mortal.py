"""Runs a command again and again, and kills it just before its nth write.

Each line of input is an n, and is answered with the exit status. Forking spares the imports.
"""

import os
import re
import signal
import sqlite3
import sys
from importlib import import_module
from itertools import count

from amnesia.cli import build_app, run

_FILE_CHANGES = {"os.rename", "os.remove", "os.chmod", "os.utime", "shutil.copyfile"}


def die_at(point, statements):
    steps, connect = count(), sqlite3.connect

    def step(is_a_write):
        if is_a_write and next(steps) == point:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: step(re.match(statements, sql)))
        return connection

    def audit(event, details):
        step(event in _FILE_CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)))

    sqlite3.connect = watched
    sys.addaudithook(audit)


def main(statements, *arguments):
    build_app(only=arguments[0])
    for heavy in ("filelock", *["google.genai"] * (arguments[0] == "distill")):
        import_module(heavy)
    sys.dont_write_bytecode = True
    while line := sys.stdin.readline():
        if (child := os.fork()) == 0:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            die_at(int(line), statements)
            run(arguments)
        sys.stdout.write(f"{os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
