"""The native host, as a browser's launcher starts it.

Its argument is the folder that the browser loads the extension from. An upgrade of foretext leaves that folder behind,
so the host renews it. Its first message is the folder's `version`, by which a running extension knows that it is old.
"""

import asyncio
import gc
import os
import sys
from pathlib import Path

from foretext.errors import ForetextError
from foretext.serve.browser.assembly import assemble
from foretext.serve.browser.host import serve
from foretext.serve.browser.messages import write_message
from foretext.serve.logs import log_without_text

log_without_text()
gc.set_threshold(100_000)  # Queries make few cycles, and looking for them would slow the first key most.
replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # or whatever a library prints would corrupt the replies
if len(sys.argv) > 1:
    try:
        version: str | None = assemble(Path(sys.argv[1]))
    except (OSError, ForetextError):
        version = None  # The popup then advises `foretext browser install`, which names the cause.
    write_message(replies, {"version": version})
asyncio.run(serve(sys.stdin.buffer, replies))
