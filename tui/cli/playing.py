"""`probtui replay --step`: playing a saved session in the app."""

import sys

from probtui.core.base.errors import ProbError
from probtui.sessions.session import Session
from probtui.sessions.storage.journal import Journal
from probtui.sessions.storage.replay import session_files
from probtui.sessions.storage.script import read_script
from probtui.sessions.views.result import Result
from probtui.tui.app.main import ProbApp, run_to_end
from probtui.tui.cli.interacting import go_between
from probtui.tui.render.printer import Printer


def play(name: str) -> None:
    """The user may take over, and then go on in either front end."""
    path = session_files([name])[0]
    try:
        script = read_script(path)
    except ProbError as error:
        Printer().show(Result.failed(error))
        sys.exit(1)
    session = Session()
    journal = Journal(session)
    session.on_entry = journal.catch_up
    front = run_to_end(ProbApp(session, lesson=(path, script)))
    go_between(session, front, Printer(interactive=True))
    journal.close()
