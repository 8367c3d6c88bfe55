"""Amnesia reads your AI coding agents' transcripts and reports how you work.

The command line is the main interface. Three Python names are public: `amnesia.__version__`,
`amnesia.cli.run` and `amnesia.web.create_app`. Every other is internal.
"""

__version__ = "0.1.0"
