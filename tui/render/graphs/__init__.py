"""Graphs: as boxes in layers or in a lattice, as names joined by dotted lines, and as dots alone."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "gauges", "lattice")
