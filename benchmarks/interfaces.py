"""One round trip through each interface, and each command as a whole process on a small input and a large one.

python -m benchmarks.interfaces [--neural]
"""

import json
import os
import re
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from websockets.sync.client import connect

import foretext
from benchmarks.texts import before_words, data, files, lines
from benchmarks.timing import FORETEXT, latency, median_run, table

OPTIONS = sys.argv[1:]


@contextmanager
def started(*arguments):
    with Popen([FORETEXT, *map(str, arguments), *OPTIONS], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def library(k):
    predictor = foretext.load(neural="--neural" in OPTIONS)
    yield lambda text: predictor.suggest(text, k)


@contextmanager
def command_line(k):
    with started("suggest", "-k", k) as process:

        def ask(text):
            process.stdin.write(text.encode() + b"\n")
            process.stdin.flush()
            assert process.stdout.readline()

        yield ask


@contextmanager
def http(k, route="suggest", field="text", answer="suggestions"):
    with started("api", "--port", 0) as process:
        connection = HTTPConnection(re.search(r"//([\d.:]+)", process.stdout.readline().decode())[1])

        def ask(text):
            connection.request("POST", f"/api/{route}", json.dumps({field: text, "k": k}).encode())
            assert answer in json.load(connection.getresponse())

        yield ask


def http_edits(k):
    return http(k, "edits", "before", "edits")


@contextmanager
def app(k):
    """Up to the page's socket; benchmarks.app_latency goes on to the paint."""
    with started("app", "--port", 0) as process:
        address = re.search(r"//([\d.:]+)", process.stdout.readline().decode())[1]
        with connect(f"ws://{address}/websocket/", proxy=None, max_queue=None) as socket:
            socket.send(json.dumps({"method": "init", "data": {}}))
            numbers = iter(range(10**9))

            def ask(text):
                typed = {"id": next(numbers), "before": text[-2200:], "slots": min(k, 8), "rows": k}
                socket.send(json.dumps({"method": "update", "data": {"typed": typed}}))
                while "suggestions" not in json.loads(socket.recv(60)).get("custom", {}):
                    pass

            yield ask


@contextmanager
def language_server(k):
    with started("lsp", "-k", k) as process:

        def send(method, params, **request):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request}).encode()
            process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            process.stdin.flush()
            while request:  # Diagnostics may come before the answer.
                head = b"".join(iter(process.stdout.readline, b"\r\n"))
                if "result" in json.loads(process.stdout.read(int(re.search(rb"Length: (\d+)", head)[1]))):
                    return

        def ask(text):
            document = {"uri": "untitled:a", "version": 0, "languageId": "text", "text": text}
            send("textDocument/didOpen", {"textDocument": document})
            cursor = {"line": 0, "character": len(text.encode("utf-16-le")) // 2}
            send("textDocument/completion", {"textDocument": {"uri": "untitled:a"}, "position": cursor}, id=1)

        send("initialize", {"capabilities": {}}, id=0)
        yield ask


def round_trips():
    test, diary = list(lines(*files("hc-en/test")))[::60], " ".join(lines(data("authors/diary.txt")))
    cases = {
        "next word": (3, before_words(test)),
        "one letter": (3, before_words(test, 1)),
        "k = 50": (50, before_words(test)),
        "after 10 kB": (3, [diary[:end] for end in range(10_000, 11_000)]),
    }
    row = table("median round trip", *cases, "worst / first")
    for interface in (library, command_line, http, http_edits, app, language_server):
        medians = []
        for k, texts in cases.values():
            with interface(k) as ask:
                medians.append(latency(ask, texts[: 120 if OPTIONS else None])[0])
        row(
            interface.__name__.replace("_", " "),
            *(f"{each:.0f} µs" for each in medians),
            f"{max(medians) / medians[0]:.1f}",
        )


def commands(folder):
    small, model, arpa = folder / "small.txt", folder / "model", folder / "model.arpa"
    small.write_text(data("hc-en/test/news.txt").read_text()[:1000])
    texts = {
        "1 kB": small,
        "Hindi, 1.6 MB": data("languages/hi.txt.gz"),
        "Russian, 4.2 MB": data("languages/ru.txt.gz"),
    }
    jobs = {
        "train": lambda text: ("train", text, "-o", model),
        "train --max-size 1MB": lambda text: ("train", text, "-o", folder / "pruned", "--max-size", "1MB"),
        "train --capitals": lambda text: ("train", text, "-o", folder / "cased", "--capitals"),
        "info": lambda text: ("info", model),
        "predict": lambda text: ("predict", "a", "--model", model),
        "score": lambda text: ("score", text, "--model", model),
        "convert to ARPA": lambda text: ("convert", model, arpa),
        "convert from ARPA": lambda text: ("convert", arpa, folder / "imported"),
        "evaluate --only perplexity": lambda text: ("evaluate", text, "--model", model, "--only", "perplexity"),
        "explore": lambda text: ("explore", text, "-o", folder / "report.html"),
    }
    seconds = [[median_run(1, FORETEXT, *job(text)).seconds for job in jobs.values()] for text in texts.values()]
    row = table("command", *texts)
    for name, *each in zip(jobs, *seconds, strict=True):
        row(f"`{name}`", *(f"{one:.2f} s" for one in each))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["FORETEXT_PROFILE"] = os.path.join(name, "profile.db")
        round_trips()
        if not OPTIONS:
            commands(Path(name))
