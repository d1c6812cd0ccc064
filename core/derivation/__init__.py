"""The working behind an answer, as data."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "adjustment", "calculation", "pagerank")
