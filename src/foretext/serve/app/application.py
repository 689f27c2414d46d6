"""Put the app together."""

import re
from pathlib import Path

from shiny import App, Inputs, Outputs, Session, ui
from starlette.datastructures import MutableHeaders
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foretext.predict.predictor import Predictor
from foretext.serve.app.keeper import Keeper
from foretext.serve.app.local import local_routes
from foretext.serve.app.predictors import Predictors
from foretext.serve.app.session import Visit
from foretext.serve.guard import Exposure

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


def create_app(predictor: Predictor, exposure: Exposure, profile: str | None = None) -> ASGIApp:
    """The app for a predictor's model and choices. `serve.server.site` guards it.

    `profile` is where the writer's profile is, or will be once they switch it on. A public app ignores it.
    """
    keeper = Keeper(None if exposure.public else profile)
    shared = Predictors(predictor, keeper)
    visits: dict[str, Visit] = {}

    def server(inputs: Inputs, outputs: Outputs, session: Session) -> None:
        def forget() -> None:
            del visits[session.id]

        for name in ("uploadInit", "uploadEnd"):  # Shiny's own uploads are open to anyone, and have no limit
            session.set_message_handler(name, None)
        visits[session.id] = Visit(session, shared, uploads=not exposure.public)
        session.on_ended(forget)

    shiny = App(ui.page_html(_HERE / "page.html"), server, static_assets={"/static": _HERE / "static"}, test_mode=False)
    shiny.sanitize_errors = True
    if isinstance(shiny.ui, dict):  # Shiny's one inline script switches on a spinner, which would flash at every key
        shiny.ui["html"] = re.sub("<script>.*?</script>", "", shiny.ui["html"])
    local = [] if exposure.public else [Mount("/local", local_routes(visits, keeper))]
    return _hardened(Router([*local, Mount("/", shiny)]))


def _hardened(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            if message.get("text") != _EMPTY_FLUSH:
                await send(message)

        await app(scope, receive, sending)

    return wrapped
