"""Who may reach a server, and the middleware that turns the rest away.

Checking Host stops DNS rebinding, and checking Origin stops other sites' pages from using a visitor's browser.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from foretext.errors import ForetextError

_AUTHORITY = r"(?P<name>[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?"
_HOST = re.compile(_AUTHORITY)
_ORIGIN = re.compile(rf"(?P<scheme>[a-z][a-z0-9+.-]*)://(?P<authority>{_AUTHORITY})")
_FORWARDING = frozenset([b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"])
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def is_api(path: str) -> bool:
    return path.startswith("/api/") or path == "/api"


@dataclass(frozen=True)
class Exposure:
    """--host, --allow-host and --allow-origin. `Exposure()` is this machine alone.

    >>> Exposure(allow_hosts=("example.org",)).public
    True
    """

    host: str = "127.0.0.1"  # the address to bind
    allow_hosts: tuple[str, ...] = ()  # the names that visitors use for this server
    allow_origins: tuple[str, ...] = ()  # other sites, whose pages may call /api and nothing else

    def __post_init__(self) -> None:
        for host in self.allow_hosts:
            if not _HOST.fullmatch(host.lower()):
                raise ForetextError(f"--allow-host takes one name, such as example.org, not {host!r}.")
        for origin in self.allow_origins:
            if not _ORIGIN.fullmatch(_as_browsers_send(origin)):
                raise ForetextError(f"--allow-origin takes one origin, such as https://example.org, not {origin!r}.")

    @property
    def public(self) -> bool:
        """Whether other people may be visiting. If so, nothing of the writer's may be read or changed."""
        return bool(self.allow_hosts) or not _is_loopback(self.host.lower())

    @property
    def origins(self) -> list[str]:
        return [_as_browsers_send(origin) for origin in self.allow_origins]

    def refusal(self, host: str, origin: str | None, *, api: bool, proxied: bool) -> str:
        """Why a request with these headers is refused, or "" if it is not."""
        if not self._answers_to(host):
            return "This server does not answer to that host name. Start it with --allow-host NAME."
        if proxied and not self.public:
            return "This server is private, but the request came through a proxy. Start it with --allow-host NAME."
        if origin is None or self._is_own(origin, host) or (api and origin in self.origins):
            return ""
        return "Pages of that origin may not call this server. --allow-origin ORIGIN lets them call /api."

    def _answers_to(self, host: str) -> bool:
        name = _name(host)
        if _is_loopback(name) or name in map(_name, self.allow_hosts):
            return True
        # An address cannot be rebound, so any by which the bound interfaces were reached will do.
        bound = self.host.lower()
        return bool(name) and not _is_loopback(bound) and (name == bound or _address(name) is not None)

    def _is_own(self, origin: str, host: str) -> bool:
        """The scheme is not compared, as a proxy may have ended TLS."""
        match = _ORIGIN.fullmatch(origin)
        names = (host, *self.allow_hosts)
        return match is not None and any(origin == _as_browsers_send(f"{match['scheme']}://{each}") for each in names)


class Guard:
    """ASGI middleware: `Guard(app, exposure)` answers 403 to the requests and WebSockets that `exposure` refuses."""

    def __init__(self, app: ASGIApp, exposure: Exposure) -> None:
        self._app, self._refusal = app, lru_cache(256)(exposure.refusal)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = dict(scope["headers"])
            host, origin = headers.get(b"host", b""), headers.get(b"origin")
            refusal = self._refusal(
                host.decode("latin-1"),
                None if origin is None else origin.decode("latin-1"),
                api=scope["type"] == "http" and is_api(scope["path"]),
                proxied=not _FORWARDING.isdisjoint(headers),
            )
            if refusal and scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            if refusal:
                return await JSONResponse({"detail": refusal}, 403)(scope, receive, send)
        await self._app(scope, receive, send)


def _name(host: str) -> str:
    match = _HOST.fullmatch(host.lower())
    return match["name"].strip("[]") if match else ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _as_browsers_send(origin: str) -> str:
    origin = origin.lower().removesuffix("/")
    return origin.removesuffix(_DEFAULT_PORTS.get(origin.partition(":")[0], ""))
