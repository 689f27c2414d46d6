"""The web app: a Shiny page and session, and the routes that exist only when the server is private."""

from foretext.serve.app.application import create_app

__all__ = ["create_app"]
