"""`%load_ext probtui` gives Jupyter and IPython the cell `%%prob` and the line `%prob`."""

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.display import display

from probtui.api import Session
from probtui.results import Result

SESSION_NAME = "prob_session"


@magics_class
class ProbMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.session = Session()
        shell.push({SESSION_NAME: self.session})

    @no_var_expand  # or IPython would evaluate the {a, b} of a line as Python
    @line_cell_magic
    def prob(self, line: str, cell: str | None = None) -> Result | None:
        """Run lines of probtui's language, all in the one session `prob_session`.

        A cell shows each answer with its working, and stops at a bad line. `result = %prob LINE` keeps an answer.
        """
        if cell is None:
            return self._answer(line, "")
        for number, text in enumerate([line, *cell.splitlines()], start=1):
            result = self._answer(text, f"line {number}: ")
            if repr(result) or result.steps:
                display(result)
        return None

    def _answer(self, line: str, place: str) -> Result:
        result = self.session.run(line)
        if result.error:
            hint = f"\nhint: {result.error.hint}" if result.error.hint else ""
            raise UsageError(f"{place}{result.error.message}{hint}")
        return result


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.register_magics(ProbMagics(shell))
