"""`probtui mark`: marking a class's files against a key."""

import json
import sys
from collections.abc import Sequence
from os import R_OK, access
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.document.figures import Marked
from probtui.sessions.marking.gradebook import refuse_to_replace, write_gradebook
from probtui.sessions.marking.key import Keys
from probtui.sessions.marking.marks import Examiner
from probtui.sessions.marking.submission import submission_files
from probtui.sessions.marking.summary import summary
from probtui.sessions.views.result import Result
from probtui.tui.render.printer import Printer, write_blocks

_NOT_ALL_OPENED, _REFUSED = 1, 2  # exit statuses; a low score is no failure of the marking


def mark(key: str, submissions: Sequence[str], gradebook: str | None, as_json: bool) -> None:
    try:
        sys.exit(_mark(Keys(key), submissions, Path(gradebook) if gradebook else None, as_json))
    except ProbError as error:
        Printer(as_json).show(Result.failed(error, key))
        sys.exit(_REFUSED)


def _mark(keys: Keys, names: Sequence[str], gradebook: Path | None, as_json: bool) -> int:
    """Returns the exit status."""
    files = submission_files(names, keys.paths)
    if gradebook:
        refuse_to_replace(gradebook, [*keys.paths, *files])
    reports = list(map(Examiner(keys).report, files))
    write_blocks([Marked(note, "note") for key in keys.read.values() for note in key.notes], sys.stderr)
    if gradebook:
        write_gradebook(gradebook, reports)
    if as_json:
        for report in reports:
            print(json.dumps(report.to_json()))
    else:
        written = [Marked(f"Wrote the gradebook to {gradebook}.", "note")] if gradebook else []
        write_blocks([*summary(reports), *written], sys.stdout)
    return 0 if all(access(file, R_OK) and file.is_file() for file in files) else _NOT_ALL_OPENED
