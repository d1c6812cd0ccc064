"""What a session remembers, and its files: the record, replay and the journal."""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "comparison")
