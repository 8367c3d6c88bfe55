"""The Working Style Card: a few measured facts, as a picture or as Markdown, fit to be posted."""

from amnesia.report.card.facts import Card, build
from amnesia.report.card.labels import markdown
from amnesia.report.card.picture import png, svg, undrawable

__all__ = ["Card", "build", "markdown", "png", "svg", "undrawable"]
