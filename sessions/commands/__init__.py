"""The command table, and one module of handlers for each topic."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "helping", "refining")
