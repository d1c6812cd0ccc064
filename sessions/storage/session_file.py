"""A session as a file that passes its own replay, whatever has become of the files that it read."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import write_text
from probtui.core.base.words import listed
from probtui.sessions.storage.copies import write_copy
from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.storage.script import entry_lines, relative_name, script_text


class SessionFile:
    """Making one only reads. `write` then puts it on disk."""

    def __init__(self, entries: Sequence[Entry], path: Path, doomed: Path) -> None:
        """`doomed` is a file that is about to be replaced: the session's own, or another."""
        self.path = path
        self._folder = path.resolve().parent
        self._copy_folder = self._folder / f"{path.name.partition('.prob')[0]}.files"
        self._doomed = doomed
        self._is_lost = cache(self._changes_or_has_changed)  # cached, since it reads the whole input
        self.entries = list(flattened(entries, cache(self._is_spelled_out)))
        if self.entries and self.entries[0].line == "new" and not any(entry.undone for entry in self.entries):
            del self.entries[0]  # a file starts from nothing anyway
        self._copies = {used: self._place_for(used) for used in self._to_copy()}
        self._text = script_text(
            line for entry in progress.tracked("saving", self.entries) for line in entry_lines(entry, self._name_of)
        )

    def _changes_or_has_changed(self, used: Used) -> bool:
        return used.includes(self._doomed) or not used.is_unchanged()

    def _is_spelled_out(self, entry: Entry) -> bool:
        """A model is named by its path. A session, or a file that would not do the same again, is copied in."""
        is_session = bool(entry.loaded and entry.loaded.is_session)
        return is_session or entry.loads_chance() or any(map(self._is_lost, entry.inputs()))

    def _to_copy(self) -> list[Used]:
        inputs = [used for entry in self.entries for used in entry.used]
        lost = [used for used in inputs if self._is_lost(used)]
        if any(used.is_folder for used in lost):  # copied pages would join a site that lies around the session
            lost += [used for used in inputs if used.is_folder and self._folder.is_relative_to(used.path.resolve())]
        return lost

    def _place_for(self, used: Used) -> Path:
        """The folder of an earlier copy if that is still true, or else a new one."""
        folder = self._copy_folder / used.copy_name
        while folder.exists() and not used.is_at(folder / used.name):
            folder = folder.with_name(f"{folder.name}-new")
        return folder

    def _name_of(self, used: Used) -> str:
        return relative_name(self._copies[used] / used.name if used in self._copies else used.path, self._folder)

    def write(self) -> list[str]:
        """Returns what the user should know. The copies go first, so the file never names one that is missing."""
        if self._copies and self._folder.is_dir():
            self._write_copies()
        write_text(self.path, self._text)
        if not self._copies:
            return []
        names = listed(dict.fromkeys(used.name for used in self._copies), most=4)
        folder = self._copy_folder.name
        return [f"{self.path.name} needs {names} as first read, so {folder} holds a copy. Keep the two together."]

    def _write_copies(self) -> None:
        for used, folder in self._copies.items():
            try:
                if not folder.exists():
                    write_copy(used, folder)
            except OSError as error:
                raise ProbError(f"cannot keep a copy of {used.name} in {folder.parent}: {error.strerror}") from None
