"""From characters to syntax, and from syntax to the model's variables and events."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    "bare_answers",
    "carets",
    "comparisons",
    "continuous_conditions",
    "counts",
    "linear_forms",
    "nonlinear_events",
    "quantities",
    "running_totals",
    "wide_quantities",
)
