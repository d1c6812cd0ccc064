"""What every picture is made with: a canvas, strokes and borders, the placing of blocks, and short numbers."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "strokes")
