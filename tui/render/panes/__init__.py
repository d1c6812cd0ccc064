"""The lines of the app's panes and screens."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "network_scene", "reading_lines")
