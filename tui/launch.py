"""The entry point.

A one-line answer takes a few milliseconds, so the interpreter's own housekeeping would dominate it.
"""

import gc


def launch() -> None:
    gc.set_threshold(1_000_000)  # importing makes many objects and no garbage
    from probtui.tui.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # spares the collections at exit, which only free what the system is about to
