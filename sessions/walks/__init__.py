"""Algorithms as frames for the stepper. Each module brings only its picture."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "iteration", "surfer")
