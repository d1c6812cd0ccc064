"""From characters to syntax, and from syntax to the model's variables and events."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    "bare_answers",
    "comparisons",
    "continuous_conditions",
    "counts",
    "quantities",
    "running_totals",
    "wide_quantities",
)
