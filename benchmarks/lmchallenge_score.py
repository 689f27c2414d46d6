"""Hit@1 and Hit@3 as LMChallenge, a harness that we did not write, counts them.

    FORETEXT_DATA=... python -m benchmarks.lmchallenge_score [--text FILES] [--every N] [--model FILE] [--neural] ...

The text is hc-en/test unless files are given. LMChallenge pins old packages, so pip installs it into an environment
of its own in the user's cache folder, once. Other options go to the adapter.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

from platformdirs import user_cache_path

SELECTIONS = {"every token": None, "tokens with a letter": "$alpha"}


def install():
    home = Path(os.environ.get("FORETEXT_CACHE") or user_cache_path("foretext")) / "lmchallenge"
    if not (home / "bin/lmc").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([home / "bin/python", "-m", "pip", "install", "--quiet", "lmchallenge==5.2"], check=True)
    return home / "bin/lmc"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--text", nargs="+", type=Path, metavar="FILE", help="default: hc-en/test")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth line")
    options, for_adapter = parser.parse_known_args()
    files = options.text or sorted(Path(os.environ["FORETEXT_DATA"], "hc-en/test").glob("*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").split("\n") if line][:: options.every]
    program = install()

    def lmc(*arguments, given):
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run([program, *arguments], input=given, stdout=subprocess.PIPE, env=environment, check=True)
        return done.stdout

    adapter = shlex.join([sys.executable, str(Path(__file__).with_name("lmchallenge_adapter.py")), *for_adapter])
    text = "".join(line.replace("\t", " ") + "\n" for line in lines).encode()  # tabs separate the protocol's fields
    log = lmc("run", "--format", "text", adapter, "wc", "--next-word-only", given=text)
    print(f"{len(lines):,} lines\n{'':22}{'tokens':>8}{'Hit@1':>8}{'Hit@3':>8}  fingerprint")
    for name, pattern in SELECTIONS.items():
        stats = json.loads(lmc("stats", given=lmc("grep", pattern, given=log) if pattern else log))
        hits, tokens = stats["prediction"], round(stats["tokens_per_user"] * stats["users"])
        print(f"{name:22}{tokens:8,}{hits['hit1']:8.2%}{hits['hit3']:8.2%}  {stats['fingerprint']}")


if __name__ == "__main__":
    main()
