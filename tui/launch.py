"""The entry point.

A one-line answer takes a few milliseconds, so the interpreter's own housekeeping would dominate it.
"""

import gc
import os

from probtui.tui.lazy import front_end

_YOUNG_OBJECTS = 1_000_000  # between collections; importing makes many objects and no garbage
_BLAS_SPIN = "20"  # numpy's idle threads sleep after 2²⁰ cycles. Unless told, they spin for 2²⁸, all through the start


def launch() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _BLAS_SPIN)
    try:
        front_end("cli.main").main()
    finally:
        gc.freeze()  # spares the collections at exit, which only free what the system is about to
