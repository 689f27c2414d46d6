"""Put the app together."""

import re
from pathlib import Path

from shiny import App, Inputs, Outputs, Session, ui
from starlette.datastructures import MutableHeaders
from starlette.responses import Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foretext.predict.predictor import Predictor
from foretext.profile.settings import Overrides
from foretext.serve.app.local import local_routes
from foretext.serve.app.secret import Secret
from foretext.serve.app.session import PageSession
from foretext.serve.client import client_script
from foretext.serve.writer.shared import Shared

_HERE = Path(__file__).parent
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Shiny sends this to every session after any session's message, which would tell each visitor when the others type.
_EMPTY_FLUSH = '{"values": {}, "inputMessages": [], "errors": {}}'


def create_app(
    predictor: Predictor, secret: Secret | None, profile: str | None = None, overrides: Overrides | None = None
) -> ASGIApp:
    """The app for a predictor's models and choices. `serve.server.site` guards it.

    A page that knows the `secret` may use the profile, the settings and uploads. A public app has no secret.
    `profile` is where the writer's profile is, or will be once they switch it on.
    """
    shared = Shared(predictor, profile if secret else None, overrides or Overrides())
    shared.profile.existing()  # so that a file which is no profile is refused now, and not at every key
    pages: dict[str, PageSession] = {}

    def server(inputs: Inputs, outputs: Outputs, session: Session) -> None:
        def forget() -> None:
            del pages[session.id]

        for name in ("uploadInit", "uploadEnd"):  # Shiny's own uploads are open to anyone, and have no limit
            session.set_message_handler(name, None)
        pages[session.id] = PageSession(session, shared, secret)
        session.on_ended(forget)

    assets = {"/static": _HERE / "static"}
    shiny = App(ui.page_html(_HERE / "page.html"), server, static_assets=assets, test_mode=False)
    shiny.sanitize_errors = True
    if isinstance(shiny.ui, dict):  # Shiny's one inline script switches on a spinner, which would flash at every key
        shiny.ui["html"] = re.sub("<script>.*?</script>", "", shiny.ui["html"])
    local = [Mount("/local", local_routes(pages, shared, secret))] if secret else []
    client = Route("/client.js", Response(client_script(), media_type="text/javascript"))
    return _hardened(Router([*local, client, Mount("/", shiny)]))


def _hardened(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            if message.get("text") != _EMPTY_FLUSH:
                await send(message)

        await app(scope, receive, sending)

    return wrapped
