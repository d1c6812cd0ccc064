"""Documents as lines of styled text, for the app, the REPL and pipes alike.

The files here draw text, tables and steps. Pictures are in the folders, and a plain question imports none of those.
"""

from probtui.core.base.lazy import on_first_use

__getattr__ = on_first_use(__name__, "bars", "colours", "look_alikes", "stages", "steps")
