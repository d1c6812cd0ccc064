"""probtui shows the working of probabilistic reasoning.

`Session().run(line)` takes any line of the language, and `load(source)` gives a network to compute with.
"""

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probtui.core.base.errors import ProbError
    from probtui.core.models.bayes_net import Network
    from probtui.sessions.session import Session
    from probtui.sessions.views.result import Result

__version__ = "0.1.0"
__all__ = ["Network", "ProbError", "Result", "Session", "load"]

_HOMES = {
    "Network": "core.models.bayes_net",
    "ProbError": "core.base.errors",
    "Result": "sessions.views.result",
    "Session": "sessions.session",
}


def __getattr__(name: str) -> Any:
    # On demand, so that `probtui --version` does not wait for numpy.
    if name not in _HOMES:
        raise AttributeError(f"module 'probtui' has no attribute {name!r}")
    return getattr(import_module(f"probtui.{_HOMES[name]}"), name)


def load(source: str | PathLike[str]) -> "Network":
    """The network in a file or a bundled example. Raises `ProbError` if it cannot be read."""
    from probtui.sessions.session import Session

    session = Session()
    session.load(source).raise_if_failed()
    return session.state.network
