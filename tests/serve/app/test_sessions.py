"""The server, through plain clients."""

import asyncio
import gzip
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from string import ascii_lowercase

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from foretext.profile import Profile
from foretext.profile.settings import Overrides, read_settings
from foretext.serve.app import uploads
from foretext.serve.app.secret import Secret
from foretext.serve.guard import Exposure
from foretext.serve.writer.latest import Latest
from tests.serve.app.writer import origin_of


class Client:
    def __init__(self, socket, token):
        self.socket, self.seen = socket, []
        socket.send(json.dumps({"method": "init", "data": {"hello": {"tokens": [token]}}}))
        self.status = self.next("custom")["status"]

    def next(self, kind):
        while kind not in (message := json.loads(self.socket.recv(60))):
            self.seen.append(message)
        return message[kind]

    def send(self, text, **more):
        self.socket.send(json.dumps({"method": "update", "data": {"typed": {"id": 1, "before": text, **more}}}))
        return self.next("custom")

    def words(self, text):
        return [each["label"] for each in self.send(text)["suggestions"]["ranked"]]


@contextmanager
def session(url, **options):
    address = f"{origin_of(url).replace('http', 'ws')}/websocket/"
    with connect(address, proxy=None, max_queue=None, **options) as socket:
        yield Client(socket, url.partition("token=")[2])


def post(url, client, route, name="a.txt", headers=(), **options):
    return httpx.post(
        f"{origin_of(url)}/local/{route}",
        params={"session": client.status["session"], "name": name},
        headers={"authorization": f"Bearer {url.partition('token=')[2]}".strip(), **dict(headers)},
        trust_env=False,
        timeout=60,
        **options,
    )


def test_fifty_sessions_each_get_their_own_suggestions(serve):
    url, together = serve(), threading.Barrier(50)
    names = [f"Zor{first}{second}ik" for first in "aeiou" for second in ascii_lowercase[:10]]

    def write(name):
        with session(url) as client:
            together.wait(60)
            offered = [client.words(f"Ask {name} and {name[:length]}") for length in (1, 2, 3)]
            assert not any("values" in message and not message["values"] for message in client.seen)
            return [[word for word in words if word in names] for words in offered]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(write, names)) == [[[name]] * 3 for name in names]


def test_a_bad_message_does_not_end_the_session(serve):
    with session(serve()) as client:
        for text, more in [(7, {}), ("a" * 5001, {}), ("a", {"rows": 51}), ("a", {"method": "katz:0.1"})]:
            assert "problem" in client.send(text, **more)
        assert client.words("\ud83d Thank you very ")[0] == "much"


@pytest.mark.parametrize(("who", "status"), [("owner", 200), ("guest", 403), ("public", 404)])
def test_only_the_owner_has_the_profile_the_settings_and_uploads(serve, profile_path, who, status):
    with closing(Profile(profile_path)) as profile:
        profile.learn("feed Zorvik\nfeed Zorvik")
    url = serve(exposure=Exposure(allow_hosts=("example.org",) * (who == "public")))
    url = f"{origin_of(url)}/?token={'0' * 48}" if who == "guest" else url
    with session(url) as client:
        assert ("Zorvik" in client.words("Zor")) == bool(client.status["token"]) == (who == "owner")
        answers = [
            post(url, client, "draft", json={"id": "12345678", "passages": []}),
            post(url, client, "import", "a.json", content=post(url, client, "export").content),
            post(url, client, "document", content=b"some words"),
            post(url, client, "corpus", content=b"some words"),
            post(url, client, "settings", json={}),
            post(url, client, "profile", json={"action": "list"}),
        ]
        assert [answer.status_code for answer in answers] == [status] * 6
        files = [{"name": "a.txt", "size": 1, "type": "text/plain"}]
        client.socket.send(json.dumps({"method": "uploadInit", "tag": 1, "args": [files]}))
        assert "Unknown method" in client.next("response")["error"]
    assert "Zorvik" not in httpx.post(f"{origin_of(url)}/api/suggest", json={"text": "Zor"}, trust_env=False).text


def test_the_server_holds_uploads_to_the_limit(serve, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST", 1000)
    with session(url := serve()) as client:
        for body in (b"word " * 300, iter([b"word " * 150] * 2)):
            assert "a.txt is over 1 kB" in post(url, client, "corpus", content=body).json()["detail"]


def test_no_upload_stays_on_disk_whether_it_trains_or_is_refused(serve, monkeypatch, tmp_path):
    """It needs no browser, and so also runs on Windows, which cannot delete an open file."""
    monkeypatch.setattr(uploads, "LARGEST", 1000)
    monkeypatch.setattr(uploads.tempfile, "tempdir", str(tmp_path))
    bodies = {"a.csv": b"id,text\n1,hi\n", "a.docx": b"no", "a.txt.gz": gzip.compress(b"word\n" * 200_000)}
    with session(url := serve()) as client:
        assert [post(url, client, "corpus", name, content=body).status_code for name, body in bodies.items()] == [
            400
        ] * 3
        assert post(url, client, "corpus", "a.md", content=b"feed *Zorvik*").status_code == 200
    assert not list(tmp_path.glob("foretext-upload-*"))


def test_other_sites_and_unknown_sessions_are_refused(serve, profile_path):
    url, switch = serve(), {"action": "switch", "value": "on"}
    assert "default-src 'none'" in httpx.get(url, trust_env=False).headers["content-security-policy"]
    with pytest.raises(InvalidStatus), session(url, origin="https://example.org"):
        pass
    with session(url) as client:
        assert post(url, client, "profile", json=switch, headers={"origin": "https://example.org"}).status_code == 403
        client.status["session"] = "unknown"
        assert post(url, client, "profile", json=switch).status_code == 400
    assert not profile_path.exists()


def test_blocking_a_word_does_not_switch_learning_on(serve):
    with session(url := serve()) as client:
        assert client.words("Thank you very ")[0] == "much"
        assert post(url, client, "profile", json={"action": "block", "value": "much"}).json()["state"] == "off"
        assert "much" not in client.words("Thank you very ")


def test_slow_work_skips_to_the_newest_request():
    started, ran = threading.Event(), []

    async def scenario():
        delivered, proceed = asyncio.Queue(), threading.Event()
        latest = Latest(delivered.put, delivered.put)
        latest.submit(lambda: (started.set(), proceed.wait(60), ran.append(1)))
        await asyncio.to_thread(started.wait)
        latest.submit(lambda: ran.append(2))
        latest.submit(lambda: ran.append(3) or "third")
        proceed.set()
        return await delivered.get()

    assert (asyncio.run(scenario()), ran) == ("third", [1, 3])


posix = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


@pytest.mark.parametrize(
    ("terminal", "flags", "opens"),
    [
        pytest.param(True, [], True, marks=posix),
        pytest.param(True, ["--no-browser"], False, marks=posix),
        (False, [], False),
    ],
)
def test_the_command_opens_a_browser_only_from_a_terminal(terminal, flags, opens):
    program = (
        "import sys, webbrowser, foretext.cli;"
        "webbrowser.open = lambda url: print('opened', url, file=sys.stderr);"
        "sys.exit(foretext.cli.main())"
    )
    reading, writing = os.openpty() if terminal else os.pipe()
    command = [sys.executable, "-c", program, "app", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=writing, stderr=subprocess.PIPE, text=True) as app, open(reading) as output:
        os.close(writing)
        try:
            url = output.readline().split()[-1]
            with session(url) as client:
                assert client.words("Thank you very ")[0] == "much"
                token = client.status["token"]
            assert url.endswith(f"/?token={token}")
            opened = app.stderr.readline().split()[-1] if opens else None
            for given in (token, None) * opens:  # the address that a browser is started with works once
                with session(opened) as client:
                    assert client.status["token"] == given
        finally:
            app.terminate()
        assert app.stderr.read() == ""
        assert app.wait() == 0 or os.name == "nt"  # where terminate() cannot be caught


def test_the_token_outlives_a_restart_and_only_its_owner_can_read_it(tmp_path):
    first, path = Secret().token, tmp_path / "writer" / "foretext-app-token"
    assert Secret().token == first
    if os.name == "posix":
        assert path.stat().st_mode & 0o077 == 0
        path.chmod(0o644)
        assert Secret().token != first
    path.write_text("")
    assert not Secret().admits("")


def test_ticking_a_language_ends_the_use_of_an_upload_on_that_page_alone(serve, two_languages):
    with session(url := serve()) as client, session(url) as other:
        for each in (client, other):
            post(url, each, "corpus", content=b"Vielen Dank Zorvik")
            assert each.next("custom")["status"]["trained"]
        post(url, client, "settings", json={"languages": ["de"]})
        assert [each.next("custom")["status"]["trained"] for each in (client, other)] == [False, True]
        assert [each.words("Vielen Dank ")[0] for each in (client, other)] == ["für", "Zorvik"]


def test_the_bar_reaches_every_page_of_the_owner_and_a_bad_one_is_refused(serve):
    with session(url := serve()) as client, session(url) as other:
        assert "slots" in post(url, client, "settings", json={"bar": {"slots": 10}}).json()["detail"]
        post(url, client, "settings", json={"bar": {"slots": 9}})
        bars = [each.next("custom")["status"]["bar"] for each in (client, other)]
        assert bars == [client.status["bar"] | {"slots": 9}] * 2
        assert len(client.send("Thank you very ", slots=9)["suggestions"]["edits"]) == 9


def test_an_unknown_language_is_not_stored_even_when_a_flag_chose_the_model(serve):
    with session(url := serve(fixed=Overrides(models=True))) as client:
        assert post(url, client, "settings", json={"languages": ["xx"]}).status_code == 400
    assert read_settings().languages == ("en",)
