"""Copies of inputs on disk, each in a folder of its own and under its own name, which a model takes its title from."""

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.places import state_folder

KEPT_BYTES = 2_000_000_000  # in all the journals' copies; several files of the largest size that can be read
_ABANDONED_SECONDS = 24 * 3600  # a copy still unfinished after so long was left by a process that died
_UNFINISHED = ".probtui-"


def _unfinished_beside(folder: Path) -> Path:
    return folder.with_name(_UNFINISHED + os.urandom(6).hex())


def write_copy(used: Used, folder: Path, private: bool = False) -> Path:
    """Make the folder whole or not at all, and return the input's path within it."""
    unfinished = _unfinished_beside(folder)
    base = unfinished / used.name if used.is_folder else unfinished
    try:
        unfinished.mkdir(mode=0o700 if private else 0o777, parents=True)
        for name, content in used.files.items():
            path = base / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600 if private else 0o666)
            with path.open("wb") as file:
                file.write(content.read())
                file.flush()
                os.fsync(file.fileno())
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return folder / used.name


def journal_copies() -> Path:
    """The folder of the copies that all journals share."""
    folder = state_folder() / "copies"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def keep_for_journal(used: Used) -> None:
    folder = journal_copies() / used.copy_name
    try:
        if folder.exists():
            os.utime(folder)  # so that pruning which is under way spares it
        else:
            write_copy(used, folder, private=True)
    except OSError:
        if not folder.exists():  # otherwise another probtui has just made the same copy
            raise


def prune_copies(wanted: Sequence[str], since: float) -> None:
    """Keep the wanted copies, in that order, as far as they fit. Those touched `since` the list was made stay too."""
    folders = {folder.name: folder for folder in journal_copies().iterdir()}
    room = KEPT_BYTES
    for name in dict.fromkeys(wanted):
        if name in folders:
            size = sum(path.stat().st_size for path in folders[name].rglob("*") if path.is_file())
            if size <= room:
                room -= size
                del folders[name]
    for name, folder in folders.items():
        deadline = time.time() - _ABANDONED_SECONDS if name.startswith(_UNFINISHED) else since
        with suppress(OSError):
            if folder.stat().st_mtime < deadline:
                # Renamed first, so that half a copy never passes for a whole one.
                shutil.rmtree(folder.rename(_unfinished_beside(folder)))
