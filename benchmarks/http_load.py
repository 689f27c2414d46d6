"""Requests a second to /api/suggest under wrk, against an empty endpoint in the same process; and its memory.

    FORETEXT_DATA=... python -m benchmarks.http_load [--seconds 3] [--rounds 3] [--plain]

The empty endpoint is an ordinary FastAPI route behind the same guard, which is sent the same bodies and reads none.
The texts come from hc-en/dev. Each round of each varied load has lines of its own, which the server has not seen.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from functools import partial
from multiprocessing import Process
from pathlib import Path
from statistics import median

import psutil
from fastapi import Response

import foretext
from foretext.serve.api import create_api
from foretext.serve.guard import Exposure, Guard
from foretext.serve.server import listen, run, url_of

SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
"""


def make_site(plain):
    api = create_api(foretext.load(plain=plain))

    @api.post("/api/empty")
    async def empty():
        return Response()

    api.router.routes.insert(0, api.router.routes.pop())  # so that it is the quickest to find
    return Guard(api, Exposure())


def every_key(lines):
    return [line[:cut] for line in lines for cut in range(len(line))]


def every_word(lines):
    return [line[: space.end()] for line in lines for space in re.finditer(" ", line)]


LOADS = {"one text": lambda lines: ["I want to g"], "every key": every_key, "every word": every_word}


def wrk(url, folder, seconds):
    """Requests a second, and the count of errors."""
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", folder / "post.lua", url, folder / "bodies"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    errors = re.findall(r"(?:connect|read|write|timeout|responses:) (\d+)", report)
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1]), sum(map(int, errors))


def measure(url, process, folder, options):
    files = sorted(Path(os.environ["FORETEXT_DATA"], "hc-en/dev").glob("*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").split("\n")]
    random.Random(0).shuffle(lines)
    (folder / "post.lua").write_text(SCRIPT)
    ratios = {load: [] for load in LOADS}
    print("load          texts   empty/s  suggest/s  ratio  errors  resident MB")
    for turn in range(options.rounds):
        for load, cut in LOADS.items():
            texts = cut(lines[2 * turn + (load == "every word") :: 2 * options.rounds])
            (folder / "bodies").write_text("".join(json.dumps({"text": text, "k": 3}) + "\n" for text in texts))
            empty, empty_errors = wrk(f"{url}/api/empty", folder, options.seconds)
            rate, errors = wrk(f"{url}/api/suggest", folder, options.seconds)
            ratios[load].append(rate / empty)
            print(
                f"{load:10}{len(texts):9,}{empty:10,.0f}{rate:11,.0f}{rate / empty:7.2f}"
                f"{errors + empty_errors:8}{process.memory_info().rss / 1e6:13.0f}"
            )
    print("median ratios:", ", ".join(f"{load} {median(each):.2f}" for load, each in ratios.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--plain", action="store_true", help="the n-grams alone")
    options = parser.parse_args()
    with listen(Exposure(), 0) as listener, tempfile.TemporaryDirectory() as folder:
        server = Process(target=run, args=(partial(make_site, options.plain), listener))
        server.start()
        try:
            measure(url_of(listener), psutil.Process(server.pid), Path(folder), options)
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
