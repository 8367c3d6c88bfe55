"""Connects AI clients to the memory, by editing their own configuration.

`adapters` describes what each one gets. `parts` are the edits, from text to text; `plans` turns
them into changes to show and apply, and `checks` runs what it finds wired.
"""
