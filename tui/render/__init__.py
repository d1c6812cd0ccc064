"""Documents as lines of styled text, for the app, the REPL and pipes alike."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(
    __name__, "bars", "colours", "gauges", "histogram", "lattice", "look_alikes", "reading_lines", "stages", "steps"
)
