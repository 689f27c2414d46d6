"""Signals and broken streams, in a real process."""

import os
import signal
import subprocess
import sys
import time

import pytest

FORETEXT = [sys.executable, "-m", "foretext"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and a shell")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_leaves_no_draft(tmp_path, name):
    number = getattr(signal, name)
    command = [*FORETEXT, "train", "-", "-o", "m", "--held-out", "held.txt"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # The tests may run under nohup.
    ) as process:
        while len(os.listdir(tmp_path)) < 3 and process.poll() is None:  # two drafts and the scratch folder
            time.sleep(0.05)
        time.sleep(0.2)
        process.send_signal(number)
        assert process.wait(60) == 130 and b"Interrupted" in process.stderr.read()
    assert not os.listdir(tmp_path)


@posix
@pytest.mark.parametrize(
    "line", ["predict a >&-", *(pytest.param(f"{each} >/dev/full", marks=linux) for each in ("predict a", "--help"))]
)
def test_output_that_cannot_be_written_is_one_line(line):
    done = subprocess.run(
        ["sh", "-c", f'PYTHONUNBUFFERED= "$@" {line}', "sh", *FORETEXT], capture_output=True, text=True
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "standard input or output" in done.stderr


def test_a_closed_pipe_is_silent():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*FORETEXT, "predict"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"thank you\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
