"""The .prob file: lines, each followed by its recorded answer (`#>`) and the files that it read (`#@`)."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text
from probtui.core.base.numbers import Number, approximate, decimal_text, exact_text, is_closed_form, is_rational
from probtui.core.base.words import printable, quoted, spelled
from probtui.core.document.answers import Verdict
from probtui.sessions import examples
from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.record import Entry
from probtui.sessions.views.result import Result

FORMAT = 1
HEADER = f"# probtui session, format {FORMAT}"
_VERSION = re.compile(r"#\s*probtui session, format (\S+)", re.IGNORECASE)
_NEEDS_NO_QUOTES = re.compile(r"[\w./-]+")
_ANSWER, _DIGEST = "#>", "#@ sha256 "
BY_COURSE = "holds for CS50's program"
DOES_NOT_HOLD = "does not hold"
_RECORDED_ROWS = 20_000  # of one answer, so that a large sample does not swamp the file


class ScriptLine(NamedTuple):
    number: int
    text: str
    answer: list[str]
    digests: list[str]
    is_recorded: bool = False  # it was saved, rather than written by hand


class Script(NamedTuple):
    lines: list[ScriptLine]
    is_session: bool  # it was saved, rather than written by hand


def read_script(path: Path) -> Script:
    is_bundled = path.parent == examples.FOLDER and path.exists()
    text = path.read_text(encoding="utf-8") if is_bundled else read_text(path)
    return parse_script(text, path.name)


def parse_script(text: str, name: str) -> Script:
    lines: list[ScriptLine] = []
    owner: ScriptLine | None = None  # the latest line that is not a comment
    is_session = False
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        bare = line.strip()
        version = _VERSION.fullmatch(bare)
        if version:
            _require_format(version[1], name)
            is_session = True
        elif owner and bare.startswith(_ANSWER):
            owner.answer.append(bare.removeprefix(_ANSWER).strip())
        elif owner and bare.startswith(_DIGEST):
            owner.digests.append(bare.removeprefix(_DIGEST).split()[0])
        else:
            lines.append(ScriptLine(number, line, [], [], is_session))
            if bare and not bare.startswith("#"):
                owner = lines[-1]
    return Script(lines, is_session)


def _require_format(version: str, name: str) -> None:
    if version != str(FORMAT):
        raise ProbError(
            f"{name} is in format {version}, and this probtui reads format {FORMAT}", "a newer probtui opens it"
        )


def answer_lines(result: Result) -> list[str]:
    """The answer as text that reads well, diffs well, and holds its exact value."""
    lines = []
    if isinstance(result.answer, Verdict) and result.answer.by_course:
        lines.append(BY_COURSE)
    elif result.holds is not None:
        lines.append("holds" if result.holds else DOES_NOT_HOLD)
    for key, value in result.rows[:_RECORDED_ROWS]:
        lines.append(f"{', '.join(map(spelled, key))} {_value_text(value)}".strip())
    if len(result.rows) > _RECORDED_ROWS:
        lines.append(f"and {len(result.rows) - _RECORDED_ROWS} more rows")
    return lines


def _value_text(value: Number | None) -> str:
    if value is None:
        return ""
    exact = exact_text(value)
    if not exact:
        return f"≈ {approximate(value):.12g}"
    if is_closed_form(value) or (is_rational(value) and value.denominator > 1):
        return f"= {exact}  ({decimal_text(value)})"
    return f"= {exact}"


def relative_name(path: Path, folder: Path) -> str:
    """How a file in the folder names the path."""
    name = Path(os.path.relpath(path.parent.resolve() / path.name, folder)).as_posix()
    could_be_bundled = "/" not in name and "." not in name
    return f"./{name}" if could_be_bundled else name


def _absolute_name(used: Used) -> str:
    return str(used.path)


def line_text(entry: Entry, name_of: Callable[[Used], str] = _absolute_name) -> str:
    """The line as a file holds it, with its inputs under these names."""
    line = entry.line
    for used in reversed(entry.used):
        name, (start, end) = name_of(used), used.span
        if not _NEEDS_NO_QUOTES.fullmatch(name):
            name = quoted(name)
        line = line[:start] + name + line[end:]
    line = printable(line).rstrip()
    bare = line.strip()
    if bare.startswith((_ANSWER, "#@")) or _VERSION.fullmatch(bare):
        return f"# {bare}"  # a comment of the user's must not be read back as one of the file's own
    return line


def entry_lines(
    entry: Entry, name_of: Callable[[Used], str] = _absolute_name, with_answer: bool = True
) -> Iterator[str]:
    """The line, the digests of all that it read, and its answer."""
    yield line_text(entry, name_of)
    for used in entry.inputs():
        yield _DIGEST + used.digest
    if with_answer:
        for text in answer_lines(entry.result):
            yield f"{_ANSWER} {printable(text)}"


def script_text(lines: Iterable[str]) -> str:
    return "\n".join([HEADER, *lines, ""])


def changed_inputs(line: ScriptLine, entry: Entry) -> list[str]:
    """The names of the inputs that are not as the line recorded them."""
    changed = []
    for used, recorded in zip(entry.inputs(), line.digests):
        if not used.had_digest(recorded):
            changed.append(used.name)
            if used.name.lower().endswith(".prob"):
                break  # it may load other files now, so the digests after it no longer pair up
    return changed
