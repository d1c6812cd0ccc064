"""Ways to build a model: families, webs, time, facts."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "facts", "heredity", "joint", "noisy_or", "temporal")
