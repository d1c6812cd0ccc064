"""End the process when its terminal closes.

The system tells only the terminal's first process, and some, such as `make`, do not pass that on. Textual would then
read the closed terminal for ever, at full speed, and hold the journal that `--resume` needs.
"""

import os
import threading
import time
from functools import cache

_HUNG_UP = 129  # what a shell reports after SIGHUP
_POLL_SECONDS = 0.5


@cache
def end_with_terminal() -> None:
    if os.isatty(0):
        threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while os.isatty(0):
        time.sleep(_POLL_SECONDS)
    os._exit(_HUNG_UP)  # an orderly exit would write to the terminal, and the journal is already whole
