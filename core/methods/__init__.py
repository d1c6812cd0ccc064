"""The ways to answer a query. Each is one file with one `Method` record, named in `registry`."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__, "derived", "evidence_probability", "partition", "hybrid_estimates", "hybrid_posteriors", "kalman"
)
