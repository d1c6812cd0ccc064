"""Computing answers: plan, then contract."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__, "exchangeable", "forward_backward", "guards", "partition", "polynomial_arithmetic", "timeline"
)
