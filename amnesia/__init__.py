"""Amnesia reads your AI coding agents' transcripts and reports how you work.

The command line is the public interface. Every Python name but `__version__` is internal.
"""

__version__ = "0.1.0"
