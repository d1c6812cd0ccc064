"""One sheet of an Excel or OpenDocument workbook, as CSV text."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.files import read_bytes, suffix
from probtui.core.base.words import listed, printable, spelled
from probtui.core.probability.names import choose

_READER = Path(__file__).with_name("workbook_reader.py")
_CAUSE_LENGTH = 100  # characters of the reader's complaint, which may quote the file


def workbook_text(path: Path, sheet: str | None) -> str:
    """The named sheet, or else the only one that holds anything."""
    texts = _sheets(path, sheet)
    if sheet is not None:
        names = list(texts)
        name = names[choose(sheet, names, f"sheet of {path.name}")]
        if not texts[name]:
            raise ProbError(f"the sheet {name} of {path.name} is empty")
        return texts[name]
    filled = [name for name, text in texts.items() if text]
    if len(filled) > 1:
        raise ProbError(f"{path.name} has several sheets: {listed(filled)}", f"pick one: sheet={spelled(filled[0])}")
    return texts[filled[0]] if filled else ""


def _sheets(path: Path, sheet: str | None) -> dict[str, str]:
    data = read_bytes(path)
    # What is no archive is either the older binary format, or damaged, which the reader will find.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.FILE_BYTES.check(sum(member.file_size for member in archive.infolist()))
    command = [sys.executable, "-P", str(_READER), suffix(path)]
    if sheet is not None:
        command.append(printable(sheet))
    reader = subprocess.run(command, input=data, capture_output=True, check=False)
    if reader.returncode == 0:
        return {printable(name): text for name, text in json.loads(reader.stdout).items()}
    complaint = reader.stderr.decode(errors="replace").strip()
    if reader.returncode < 0 or "MemoryError" in complaint or "limit exceeded" in complaint:
        raise TooLargeError(
            f"a sheet of {path.name} is too large to read, or is damaged",
            "delete any stray cell far from the table, or save the sheet as CSV",
        )
    if "PasswordError" in complaint:
        raise ProbError(f"{path.name} is protected by a password", "save a copy without one")
    cause = printable(complaint.rpartition("\n")[2].rpartition("Error: ")[2])
    raise ProbError(
        f"{path.name} is damaged, or is not a workbook ({cause[:_CAUSE_LENGTH]})",
        "save it again from the spreadsheet; if it is plain text, end its name in .csv",
    )
