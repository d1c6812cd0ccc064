"""Writing several files, all of them or none."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from probtui.core.base.errors import ProbError


def write_together(texts: Mapping[Path, str]) -> None:
    """Each is written beside its place, and only then do they all move in. A failure takes back what was made."""
    tag = os.urandom(6).hex()
    drafts = {path: path.with_name(f".probtui-{tag}-{path.name}") for path in texts}
    try:
        with ExitStack() as undo:
            for path, text in texts.items():
                _make_folder(path.parent, undo)
                undo.callback(_remove, drafts[path])
                drafts[path].write_bytes(text.encode("utf-8", errors="replace"))
            for path, draft in drafts.items():
                draft.replace(path)
            undo.pop_all()
    except OSError as error:
        raise ProbError(f"cannot write {path}: {error.strerror}") from None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir()
        undo.callback(_remove, missing)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
