import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from foretext import ForetextError
from foretext.serve.guard import Exposure
from foretext.serve.server import site

PRIVATE, NAMED, BOUND = Exposure(), Exposure(allow_hosts=("Example.org",)), Exposure("0.0.0.0")
SHARED = Exposure(allow_origins=("https://Friend.example:443/",))


async def greet(socket):
    await socket.accept()
    await socket.send_text("hello")


@pytest.fixture
def client(english):
    app = Starlette(routes=[Route("/", PlainTextResponse("app")), WebSocketRoute("/{path:path}", greet)])
    return lambda exposure: TestClient(site(english, exposure, app), "http://localhost:8000")


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_is_private_until_it_is_given_a_name(host):
    assert not Exposure(host, allow_origins=("https://friend.example",)).public
    assert Exposure(host, allow_hosts=("localhost",)).public


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "laptop"])
def test_any_other_address_is_public(host):
    assert Exposure(host).public


@pytest.mark.parametrize(
    ("exposure", "headers", "status"),
    [
        (PRIVATE, {}, 200),
        (PRIVATE, {"host": "[::1]:8000", "origin": "http://[::1]:8000"}, 200),
        (PRIVATE, {"host": "example.org"}, 403),
        (PRIVATE, {"host": "localhost.example.org"}, 403),
        (PRIVATE, {"host": "192.0.2.1"}, 403),
        (PRIVATE, {"host": ""}, 403),
        (PRIVATE, {"origin": "http://localhost:8001"}, 403),
        (PRIVATE, {"origin": "null"}, 403),
        (PRIVATE, {"x-forwarded-for": "192.0.2.1"}, 403),
        (NAMED, {"host": "example.org", "origin": "https://example.org", "x-forwarded-for": "192.0.2.1"}, 200),
        (NAMED, {"host": "example.org:8443", "origin": "https://example.org:8443"}, 200),
        (NAMED, {"origin": "https://example.org"}, 200),
        (NAMED, {"host": "example.org", "origin": "https://example.org:8443"}, 403),
        (NAMED, {"host": "www.example.org"}, 403),
        (BOUND, {"host": "192.0.2.1:8000", "origin": "http://192.0.2.1:8000"}, 200),
        (BOUND, {"host": "example.org"}, 403),
    ],
)
def test_host_and_origin(client, exposure, headers, status):
    browser = client(exposure)
    assert [browser.get(path, headers=headers).status_code for path in ("/", "/api/health")] == [status, status]
    try:
        with browser.websocket_connect("ws://localhost:8000/websocket/", headers=dict(headers)) as socket:
            opened = socket.receive_text() == "hello"
    except WebSocketDisconnect:
        opened = False
    assert opened == (status == 200)


def test_a_named_origin_reaches_the_api_alone(client):
    browser, friend = client(SHARED), {"origin": "https://friend.example"}
    asked = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    assert browser.options("/api/suggest", headers=friend | asked).status_code == 200
    answer = browser.post("/api/suggest", json={"text": ""}, headers=friend)
    assert answer.headers["access-control-allow-origin"] == "https://friend.example"
    assert browser.get("/api/health", headers={"origin": "http://friend.example"}).status_code == 403
    assert [browser.get(path, headers=friend).status_code for path in ("/", "/apiary")] == [403, 403]
    for url in ("ws://localhost:8000/websocket/", "ws://localhost:8000/api/websocket/"):
        with pytest.raises(WebSocketDisconnect) as refusal, browser.websocket_connect(url, headers=dict(friend)):
            pass
        assert refusal.value.code == 1008


@pytest.mark.parametrize("origin", ["*", "null", "example.org", "https://*.example.org", "https://example.org/page"])
def test_origins_are_allowed_only_by_name(origin):
    with pytest.raises(ForetextError, match="--allow-origin"):
        Exposure(allow_origins=(origin,))


@pytest.mark.parametrize("host", ["*", "", "https://example.org"])
def test_hosts_are_allowed_only_by_name(host):
    with pytest.raises(ForetextError, match="--allow-host"):
        Exposure(allow_hosts=(host,))
