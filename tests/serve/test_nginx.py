"""The configuration in docs/hosting.md, in a real nginx on loopback."""

import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from foretext.serve.schema import MAX_BODY

NAME = "foretext.localhost"  # browsers take it to mean loopback; to foretext it is a name like any other
TEMPORARY = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@pytest.fixture(scope="module")
def behind_nginx(program, documented, serving, tmp_path_factory):
    nginx = program("FORETEXT_NGINX", "nginx", "/usr/sbin/nginx")

    @contextmanager
    def start(*arguments):
        folder = tmp_path_factory.mktemp("nginx")
        with serving(*arguments) as server:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            block = documented("hosting.md", "nginx").replace("example.org", NAME)
            assert "listen 80;" in block and ":8000;" in block
            block = block.replace("listen 80;", f"listen 127.0.0.1:{port};").replace(":8000;", f":{server.port};")
            (folder / "nginx.conf").write_text(
                f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {TEMPORARY} {block} }}"
            )
            with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
                try:
                    while not (folder / "pid").exists():  # written once it listens
                        assert proxy.poll() is None
                        time.sleep(0.02)
                    url, headers = f"http://127.0.0.1:{port}", {"host": f"{NAME}:{port}"}
                    with httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False) as client:
                        yield client
                finally:
                    proxy.terminate()

    return start


@pytest.fixture(scope="module")
def public(behind_nginx):
    with behind_nginx("app", "--allow-host", NAME, "--allow-origin", "https://friend.example") as client:
        yield client


def test_the_api_answers_its_own_name_and_named_origins(public):
    def status(**headers):
        return public.post("/api/suggest", json={"text": "I want"}, headers=headers).status_code

    assert [status(), status(origin="https://friend.example")] == [200, 200]
    assert [status(host="other.example"), status(origin="https://other.example")] == [403, 403]
    assert public.post("/api/suggest", content='{"text": ""}'.ljust(MAX_BODY)).status_code == 200
    assert public.post("/api/suggest", content='{"text": ""}'.ljust(MAX_BODY + 1)).status_code == 413


def test_only_the_apps_own_page_opens_its_websocket(public):
    def first_message(origin):
        link = socket.create_connection(("127.0.0.1", public.base_url.port))
        with connect(f"ws://{public.headers['host']}/websocket/", sock=link, origin=origin) as websocket:
            return websocket.recv(30)

    assert "sessionId" in first_message(f"http://{public.headers['host']}")
    with pytest.raises(InvalidStatus, match="403"):
        first_message("https://friend.example")


def test_a_visitor_gets_suggestions_in_the_app(public, chromium):
    page = chromium.new_page()
    page.goto(f"http://{public.headers['host']}")
    page.locator("textarea").first.press_sequentially("my wheelch")
    expect(page.get_by_role("button", name="wheelchair").first).to_be_visible(timeout=30_000)


def test_a_private_server_does_not_serve_a_proxys_visitors(behind_nginx):
    with behind_nginx("api") as client:
        for host in (NAME, "localhost"):
            answer = client.get("/api/health", headers={"host": host})
            assert answer.status_code == 403 and "--allow-host" in answer.text
