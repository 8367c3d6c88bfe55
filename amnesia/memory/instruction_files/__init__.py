"""Existing knowledge in, and out again.

`sources` finds the files, `statements` and `decisions` read them and git's history, and `importing`
brings the beliefs in line. `conflicts` finds the lines that a correction contradicts. `exporting`
writes. `loading` and `already_read` tell the brief what a client has read by itself.
"""
