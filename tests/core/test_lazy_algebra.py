"""A plain question waits for no computer algebra."""

import subprocess
import sys

_SCRIPT = """
import sys
from probtui.sessions.session import Session

session = Session()
session.run("load train")
print(session.run("P(Rain | delayed)").rows[0].value, *sys.modules)
"""


def test_a_plain_question_imports_no_algebra():
    answer, *modules = subprocess.check_output([sys.executable, "-c", _SCRIPT], text=True).split()
    assert answer == "98/213"
    heavy = ("sympy", "probtui.core.base.algebra", "probtui.core.base.functions")
    assert [module for module in modules if module.startswith(heavy)] == []
