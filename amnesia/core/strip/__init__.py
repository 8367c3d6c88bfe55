"""Stripping: all that stands between a client's transcript and the store.

This package is on a hook's path, so it imports no heavy library.
"""

VERSION = 3
"""The version of the rules. When it is raised, stored text is stripped again."""
