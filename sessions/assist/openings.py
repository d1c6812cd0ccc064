"""The line that opens a file, and a folder's worth of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.words import counted, quoted
from probtui.core.formats.kinds import Kind, kind_of
from probtui.core.formats.links.site import PAGE_SUFFIXES

_LINES: dict[Kind, tuple[str, str]] = {
    "session": ("a session", "load {}"),
    "network": ("a network", "load {}"),
    "data": ("a table of data", "learn {} using chow-liu"),  # the quickest method that needs no class
    "family": ("a family", "heredity {}"),
    "links": ("links", "pagerank {}"),
}
_NEEDS_NO_QUOTES = re.compile(r"[\w./-]+", re.ASCII)


class Choice(NamedTuple):
    name: str
    about: str
    line: str


class Listing(NamedTuple):
    folder: Path
    choices: Sequence[Choice]
    folders: Sequence[Path]
    problem: str = ""


def shortest_name(path: Path) -> str:
    """Relative to the working folder, if the path lies within it."""
    here = Path(os.path.realpath("."))
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def _typed(path: Path) -> str:
    name = shortest_name(path)
    return name if _NEEDS_NO_QUOTES.fullmatch(name) else quoted(name)


def opening(path: Path) -> Choice | None:
    """None if probtui does not read such a file. A folder is taken for one of pages."""
    if os.path.isdir(path):
        return Choice(f"{path.name}/", "pages", f"pagerank {_typed(path)}")
    kind = kind_of(path) if os.path.isfile(path) else None
    if kind is None:
        return None
    about, line = _LINES[kind]
    return Choice(path.name, about, line.format(_typed(path)))


def listing(folder: Path) -> Listing:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name.casefold())
    except OSError as error:
        return Listing(folder, [], [], f"This folder cannot be read: {error.strerror}.")
    folders = [path for path in paths if os.path.isdir(path)]
    choices = list(filter(None, (opening(path) for path in paths if os.path.isfile(path))))
    pages = [path for path in paths if path.name.lower().endswith(PAGE_SUFFIXES)]
    if len(pages) > 1:  # one alone is more likely an export than a corpus
        choices.insert(0, Choice("This folder", counted(len(pages), "page"), f"pagerank {_typed(folder)}"))
    return Listing(folder, choices, folders)
