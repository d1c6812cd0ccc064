"""Standing evidence, and the questions on a model in time."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "particles", "sequences")
