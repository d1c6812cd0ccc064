"""Help with typing a line, shared by the app and the REPL."""

from probtui.sessions.language.completion import Completion, complete
from probtui.sessions.language.highlighting import highlight

__all__ = ["Completion", "complete", "highlight"]
