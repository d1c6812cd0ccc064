"""Building a model, and changing it."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    "diagram_edits",
    "draw_edits",
    "law_rows",
    "law_tables",
    "named_tables",
    "potentials",
    "propagation",
    "restating",
    "special_tables",
)
