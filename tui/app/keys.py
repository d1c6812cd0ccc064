"""The app's keys, for the help and the palette. They are read from the bindings, so they cannot go stale.

A class with keys names their group in `KEYS_TITLE`, and lists in `OTHER_KEYS` those that it handles without a binding.
"""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from typing import NamedTuple

from textual.binding import Binding
from textual.keys import format_key

from probtui.tui import app
from probtui.tui.app.panes.narration import Narration

_SPELLINGS = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "enter": "Enter", "backspace": "Backspace"}
# The groups that a new user needs first.
_FIRST = ("Anywhere", "The workbench", "The prompt", "The working", "In any list", "In a lesson", "In a walk")


class Key(NamedTuple):
    keys: str
    meaning: str
    action: str


def keys_of(owner: type) -> list[Key]:
    """Those that the class itself declares. Bindings with one meaning share a row."""
    rows: dict[str, list[Binding]] = {}
    lent = () if owner is Narration else Narration.OTHER_KEYS  # the app binds them, but they are a lesson's
    for binding in (*vars(owner).get("BINDINGS", ()), *vars(owner).get("OTHER_KEYS", ())):
        if isinstance(binding, Binding) and binding not in lent and (binding.tooltip or binding.description):
            rows.setdefault(binding.tooltip or binding.description, []).append(binding)
    keys = []
    for meaning, bindings in rows.items():
        names = [_spelled(key) for binding in bindings for key in binding.key.split(",")]
        keys.append(Key(" ".join(dict.fromkeys(names)), meaning, bindings[0].action))
    return keys


def groups() -> dict[str, list[Key]]:
    found: dict[str, list[Key]] = {title: [] for title in _FIRST}
    for owner in _classes():
        if "KEYS_TITLE" in vars(owner):
            found.setdefault(vars(owner)["KEYS_TITLE"], []).extend(keys_of(owner))
    return {title: keys for title, keys in found.items() if keys}


def _classes() -> Iterator[type]:
    for info in walk_packages(app.__path__, f"{app.__name__}."):
        for member in vars(import_module(info.name)).values():
            if isinstance(member, type) and member.__module__ == info.name:
                yield member


def _spelled(key: str) -> str:
    *modifiers, last = key.split("+")
    name = _SPELLINGS.get(last) or format_key(last)
    if modifiers or len(name) > 1:
        name = name[0].upper() + name[1:]
    return "+".join([*map(str.capitalize, modifiers), name])
