"""Requests a second to /api/suggest under wrk, against an empty endpoint in the same process; and its memory.

    FORETEXT_DATA=... python -m benchmarks.http_load [--seconds 3] [--rounds 3] [--plain]
    FORETEXT_DATA=... python -m benchmarks.http_load --against OTHER/bin/python

The empty endpoint is an ordinary FastAPI route behind the same guard, which is sent the same bodies and reads none.
The texts come from hc-en/dev. Each round of each varied load has lines of its own, which the server has not seen.

With --against, it measures /api/edits with k = 5 instead, from one worker of this install and one of the other in turn.
Both get the same keys of everyday-en/dev, in the order of typing, and neither gets any request twice.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from multiprocessing import Process
from pathlib import Path
from statistics import median

import psutil
from fastapi import Response

import foretext
from benchmarks.serving import api, post_edits
from benchmarks.texts import files, lines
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
    site = create_api(foretext.load(plain=plain))

    @site.post("/api/empty")
    async def empty():
        return Response()

    site.router.routes.insert(0, site.router.routes.pop())  # so that it is the quickest to find
    return Guard(site, Exposure())


def every_key(lines):
    return [line[:cut] for line in lines for cut in range(len(line))]


def every_word(lines):
    return [line[: space.end()] for line in lines for space in re.finditer(" ", line)]


LOADS = {"one text": lambda lines: ["I want to g"], "every key": every_key, "every word": every_word}


def wrk(url, folder, seconds):
    """Requests a second, and the count of errors."""
    (folder / "post.lua").write_text(SCRIPT)
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", folder / "post.lua", url, folder / "bodies"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    errors = re.findall(r"(?:connect|read|write|timeout|responses:) (\d+)", report)
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1]), sum(map(int, errors))


def shuffled(folder):
    text = list(lines(*files(folder)))
    random.Random(0).shuffle(text)
    return text


def compare_edits(folder, options):
    keys = list(dict.fromkeys(every_key(shuffled("everyday-en/dev"))))  # Lines that open alike share their first keys.
    share, ratios = len(keys) // options.rounds, []
    print("this/s  other/s  ratio  errors")
    with api(sys.executable) as this, api(options.against) as other:
        for address in (this, other):
            post_edits(address, "Warming up, wiht a slip")
        time.sleep(options.settle)
        for turn in range(options.rounds):
            bodies = (json.dumps({"before": key, "k": 5}) + "\n" for key in keys[turn * share : (turn + 1) * share])
            (folder / "bodies").write_text("".join(bodies))
            rate, errors = wrk(f"http://{this}/api/edits", folder, options.seconds)
            other_rate, other_errors = wrk(f"http://{other}/api/edits", folder, options.seconds)
            if max(rate, other_rate) * (options.seconds + 1) > share:
                sys.exit("The keys ran out, so some were sent twice. Ask for fewer --seconds or --rounds.")
            ratios.append(rate / other_rate)
            print(f"{rate:6,.0f}{other_rate:9,.0f}{ratios[-1]:7.2f}{errors + other_errors:8}")
    print(f"median ratio: {median(ratios):.2f}")


def measure(url, process, folder, options):
    text = shuffled("hc-en/dev")
    ratios = {load: [] for load in LOADS}
    print("load          texts   empty/s  suggest/s  ratio  errors  resident MB")
    for turn in range(options.rounds):
        for load, cut in LOADS.items():
            texts = cut(text[2 * turn + (load == "every word") :: 2 * options.rounds])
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
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of another install")
    parser.add_argument(
        "--settle", type=float, default=5, metavar="SECONDS", help="for both servers to finish starting"
    )
    options = parser.parse_args()
    if options.against:
        with tempfile.TemporaryDirectory() as folder:
            return compare_edits(Path(folder), options)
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
