"""What an answer and its working are made of, as data that any medium can draw."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    "graph_views",
    "hints",
    "histogram",
    "notation",
    "numerals",
    "pictures",
    "readings",
    "recheck",
    "trees",
    "walk",
)
