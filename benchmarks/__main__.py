"""Every benchmark of speed that takes minutes rather than tens of them: `python -m benchmarks`."""

import subprocess
import sys

for arguments in (
    "keys --every 5",
    "queries",
    "interfaces",
    "interfaces --neural",
    "app_latency",
    "http_load",
    "first_key",
    "training",
    "scoring",
    "spelling",
    "proofreading",
    "letters",
    "strings",
    "browser_latency",
):
    print(f"\n## {arguments}", flush=True)
    subprocess.run([sys.executable, "-m", *f"benchmarks.{arguments}".split()], check=True)
