"""Numbers along an axis: plots, densities and histograms."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "histogram")
