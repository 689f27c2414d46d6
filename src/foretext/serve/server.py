"""Put the API, and the app if there is one, behind the guard and on a port.

with listen(exposure, port) as listener:
    print(url_of(listener))
    run(lambda: site(predictor, exposure, app), listener)
"""

import errno
import gc
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.supervisors import Multiprocess

from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.serve.api import create_api
from foretext.serve.connections import TimedProtocol, most_connections
from foretext.serve.guard import Exposure, Guard, is_api
from foretext.serve.logs import log_without_text


def site(predictor: Predictor, exposure: Exposure, app: ASGIApp | None = None) -> ASGIApp:
    """The API for `predictor` under /api, and `app` everywhere else, with its lifespan; both are guarded.

    The API uses the predictor's profile if it has one: see `without_profile`.
    """
    if predictor.profile is not None and exposure.public:
        raise ForetextError("A public server would show your profile to everyone. Leave out --profile.")
    api: ASGIApp = create_api(predictor)
    if exposure.allow_origins:
        api = CORSMiddleware(api, exposure.origins, allow_methods=["GET", "POST"], max_age=7200)
    if app is None:
        return Guard(api, exposure)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        await (api if is_api(scope.get("path", "")) else app)(scope, receive, send)

    return Guard(route, exposure)


def without_profile(predictor: Predictor) -> Predictor:
    """A predictor that shares another's models and choices, for the API beside the writer's app."""
    return predictor.replace(profile=None)


def listen(exposure: Exposure, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    if not 0 <= port <= 65535:
        raise ForetextError(f"--port must be from 0 to 65535, not {port}.")
    try:
        family = socket.AF_INET6 if ":" in exposure.host else socket.AF_INET
        listener = socket.create_server((exposure.host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:  # TypeError: a name that IDNA cannot encode
        code = getattr(error, "errno", None) or 0
        if code == errno.EADDRINUSE:
            raise ForetextError(f"Port {port} is in use. Stop what is using it, or choose another --port.") from error
        cause = os.strerror(code) if code > 0 else "No such host"
        raise ForetextError(f"Cannot listen on {exposure.host}:{port}: {cause}. Check --host and --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server, without a final slash."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(make_site: Callable[[], ASGIApp], listener: socket.socket, *, workers: int = 1) -> None:
    """Serve until Ctrl-C or SIGTERM, then return. With several workers, `make_site` is pickled and each calls it."""
    log_without_text()
    config = uvicorn.Config(
        partial(_start, make_site),
        factory=True,
        interface="asgi3",
        workers=workers,
        http=TimedProtocol,
        backlog=most_connections() // 8,  # this many are accepted at once, several times over before any is counted
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        timeout_worker_healthcheck=60,  # a busy machine is slow to start a worker
    )
    with suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def _start(make_site: Callable[[], ASGIApp]) -> ASGIApp:
    log_without_text()
    app = make_site()
    # The query caches hold many small objects and no cycles. Scanning them for garbage took a tenth of the time.
    gc.freeze()
    gc.set_threshold(20_000)
    return app
