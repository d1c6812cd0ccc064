"""probtui shows the working of probabilistic reasoning.

`load(source)` or `Network()` gives a network to query, and `Session().run(line)` takes any line of the language.
Either answers with a `Result`: a mapping of exact numbers, with its `steps`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from probtui.api import Network, Session, load
    from probtui.core.base.errors import ProbError
    from probtui.notebook import load_ipython_extension as load_ipython_extension
    from probtui.results import Result

__version__ = "0.1.0"
__all__ = ["Network", "ProbError", "Result", "Session", "load"]

# Each is imported when it is first used, so that `probtui --version` does not wait for numpy, nor anyone for IPython.
_HOMES = {
    "Network": "api",
    "ProbError": "core.base.errors",
    "Result": "results",
    "Session": "api",
    "load": "api",
    "load_ipython_extension": "notebook",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'probtui' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"probtui.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
