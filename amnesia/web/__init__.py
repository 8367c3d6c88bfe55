"""The page, the REST API behind it, and MCP over HTTP, as one ASGI application."""

from amnesia.web.app import create_app

__all__ = ["create_app"]
