"""Start a server under any Python that has foretext, so that two releases can be measured in one run."""

import json
import os
import re
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from subprocess import PIPE, Popen


@contextmanager
def started(python, *arguments, **variables):
    """`python -m` with some environment variables, and neither the user's profile nor their settings."""
    with tempfile.TemporaryDirectory() as folder:
        apart = {"FORETEXT_PROFILE": os.path.join(folder, "profile.db")}  # The settings are kept beside it.
        with Popen([python, "-m", *arguments], stdin=PIPE, stdout=PIPE, env=os.environ | apart | variables) as process:
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def api(python, **variables):
    """The host and port of one worker."""
    with started(python, "foretext", "api", "--port", "0", **variables) as process:
        yield re.search(r"//([\d.:]+)", process.stdout.readline().decode())[1]


def post_edits(address, before):
    connection = HTTPConnection(address)
    connection.request("POST", "/api/edits", json.dumps({"before": before, "k": 5}).encode())
    edits = json.load(connection.getresponse())["edits"]
    connection.close()
    return edits
