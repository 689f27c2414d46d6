"""The native host, as the browser starts it. The browser's arguments name the extension, which it has checked."""

import asyncio
import os
import sys

from foretext.serve.browser.host import serve
from foretext.serve.logs import log_without_text

log_without_text()
replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # or whatever a library prints would corrupt the replies
asyncio.run(serve(sys.stdin.buffer, replies))
