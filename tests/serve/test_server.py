"""`foretext api` as a process."""

import http.client
import logging
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

import foretext
from foretext.model.model import EMBEDDED
from foretext.serve.guard import Exposure
from foretext.serve.logs import _Textless, _Unrepeated
from foretext.serve.schema import MAX_BODY
from foretext.serve.server import listen


def post(server, call, **body):
    return httpx.post(f"{server.url}/api/{call}", json=body, timeout=60, trust_env=False)


@pytest.fixture(scope="module")
def profile(tmp_path_factory, english):
    path = tmp_path_factory.mktemp("writer") / "profile.db"
    writer = foretext.load(english.model, profile=path)
    for _ in range(2):
        writer.learn("feed Zorvik")
    return path


@pytest.fixture(scope="module")
def server(serving, profile):
    with serving("api", own_profile=profile) as server:
        yield server


def test_only_a_named_profile_is_used(server, serving, profile):
    assert "Zorvik" not in post(server, "suggest", text="feed Zor").text
    with serving("api", "--profile", str(profile)) as personal:
        assert "Zorvik" in post(personal, "suggest", text="feed Zor").text
    with serving("app", own_profile=profile) as app:
        answer = post(app, "suggest", text="feed Zor")
        assert answer.status_code == 200 and "Zorvik" not in answer.text


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_before_it_has_all_been_sent(server, chunked):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.putrequest("POST", "/api/suggest")
    connection.putheader(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", str(MAX_BODY + 1))))
    connection.endheaders(b"%x\r\n%s\r\n" % (MAX_BODY + 1, b" " * (MAX_BODY + 1)) if chunked else None)
    assert connection.getresponse().status == 413
    connection.close()


HALF_SENT = [
    b"",
    b"POST /api/suggest HTTP/1.1\r\nHost: loc",
    b"POST /api/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: 20\r\n\r\n{",
    b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /api/he",
]


def half_send(stack, server, count):
    for index in range(count):
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
        connection.sendall(HALF_SENT[index % len(HALF_SENT)])
        yield connection


def test_a_half_sent_request_is_timed_out(serving):
    impatient = "import foretext.serve.connections as connections; connections.PATIENCE = 0.5"
    with serving("api", prelude=impatient) as server, ExitStack() as stack:
        for connection in list(half_send(stack, server, len(HALF_SENT))):
            with suppress(ConnectionError):
                connection.makefile("rb").read()  # returns once the server has hung up
    assert server.log == "Press Ctrl-C to stop.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sets the limit on open files")
def test_more_half_sent_requests_than_open_files_stall_nobody(serving):
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128));"
        "import foretext.serve.connections as connections; connections.PATIENCE = 600"
    )
    with serving("api", prelude=limited) as server, ExitStack() as stack:
        for index, _ in enumerate(half_send(stack, server, 160)):
            if index % 8 == 7:
                assert post(server, "suggest", text="the").status_code == 200
    assert server.log == "Press Ctrl-C to stop.\n"


def test_a_fault_at_every_request_is_logged_once():
    once = _Unrepeated()
    records = [logging.LogRecord("asyncio", logging.ERROR, "loop.py", line, "", (), None) for line in (1, 1, 2)]
    assert [once.filter(record) for record in records] == [True, False, True]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the list of mapped files")
def test_workers_map_one_model_log_nothing_and_stop_with_their_parent(serving):
    with serving("api", "--workers", "2") as server:
        assert post(server, "edits", before="Zorvik is here").status_code == 200
        assert post(server, "suggest", text="Zorvik", k=0).status_code == 422
        children = psutil.Process(server.pid).children()
        maps = [each for child in children for each in child.memory_maps()]
        model = [each for each in maps if each.path == os.path.realpath(EMBEDDED)]
        assert model and not any(each.anonymous for each in model)
        assert sum("spawn_main" in " ".join(child.cmdline()) for child in children) == 2
    assert (server.returncode, server.log) == (0, "Press Ctrl-C to stop.\n")
    assert not [child for child in psutil.wait_procs(children, 5)[1] if child.status() != psutil.STATUS_ZOMBIE]


def test_a_port_in_use_is_named(server):
    with pytest.raises(foretext.ForetextError, match=f"Port {server.port} is in use"):
        listen(Exposure(), server.port)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--allow-host", "example.org", "--profile", "profile.db"], "Leave out --profile"),
        (["--workers", "2", "--model", "missing"], "Cannot open the model"),
        (["--workers", "0"], "--workers"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, tmp_path):
    command = [sys.executable, "-m", "foretext", "api", "--port", "0", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and cause in done.stderr


def test_a_crash_is_logged_without_the_text():
    text = "Zorvik"
    with pytest.raises(KeyError) as caught:
        {}[text]
    crash, warning = (
        _Textless().format(logging.LogRecord("pygls", logging.ERROR, "", 0, f"Failed on {text}", (), info))
        for info in [(caught.type, caught.value, caught.tb), None]
    )
    assert "KeyError" in crash and "test_server.py" in crash and text not in crash + warning
