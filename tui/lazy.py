"""The one place where a front end is imported late.

`probtui --version` should not wait for numpy, nor `probtui ask` for Textual, prompt_toolkit or the journal's lock.
"""

from importlib import import_module
from types import ModuleType


def front_end(name: str) -> ModuleType:
    """A module of this package, such as `app.main`."""
    return import_module(f"{__package__}.{name}")
