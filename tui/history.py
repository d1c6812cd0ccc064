"""The lines typed at a prompt, shared by the app and the REPL."""

import json
from contextlib import suppress

from probtui.sessions.storage.places import state_folder

_KEPT = 1000  # lines
_TRIMMED_AT = 2 * _KEPT  # so that the file is seldom rewritten


class History:
    """History is a convenience: where it cannot be stored, it lasts for this run."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        with suppress(OSError, ValueError):
            stored = (state_folder() / "history").read_text(encoding="ascii").splitlines()
            self.lines = [str(json.loads(line)) for line in stored[-_KEPT:]]
            if len(stored) > _TRIMMED_AT:
                (state_folder() / "history").write_text("\n".join([*stored[-_KEPT:], ""]), encoding="ascii")

    def add(self, line: str) -> None:
        if line.strip() and self.lines[-1:] != [line]:
            self.lines.append(line)
            with suppress(OSError), (state_folder() / "history").open("a", encoding="ascii") as file:
                file.write(json.dumps(line) + "\n")
