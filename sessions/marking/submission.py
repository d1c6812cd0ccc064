"""A student's file, read as text. Its `check` lines are parsed, and no line of it ever runs."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text
from probtui.sessions.commands.tutoring.check_lines import Asked, TypedAnswer, possible_questions, readings
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.statistic_names import is_statistic

_CHECK = re.compile(r"[\s\ufeff\u200b]*check\b", re.IGNORECASE)


class Parsed(NamedTuple):
    """One way to read a check line."""

    asked: Asked
    typed: TypedAnswer | ProbError | None  # why it cannot be read, or None if nothing is typed


def submission_files(names: Iterable[str], keys: Collection[Path]) -> list[Path]:
    """A folder stands for the files in it, but for hidden ones, gradebooks, keys, and the pages of .prob files."""
    left_out = {key.resolve() for key in keys}
    files: dict[Path, None] = {}
    for path in map(Path, names):
        within = sorted(file for file in path.rglob("*") if _is_handed_in(file, path)) if path.is_dir() else []
        files |= dict.fromkeys([file for file in within if file.resolve() not in left_out] or [path])
    return list(files)


def _is_handed_in(file: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
    is_page_of_sheet = file.suffix != ".prob" and file.with_suffix(".prob").exists()
    return not is_hidden and not is_page_of_sheet and not file.is_dir() and file.suffix.lower() != ".csv"


def read_lines(path: Path) -> list[str]:
    if path.suffix.lower() == ".gz":  # it might unpack to any size
        raise ProbError("it is compressed", "unpack it first")
    if path.is_file():
        limits.SUBMISSION_BYTES.check(path.stat().st_size)
    text = read_text(path)
    lines = text.split("\n")
    checks = sum(map(is_check, lines))
    limits.SUBMISSION_CHECKS.check(checks)
    if not text.strip():
        raise ProbError("it is empty")
    if not checks:
        raise ProbError("it is not plain text" if "\0" in text or "\ufffd" in text else "it has no `check` line")
    return lines


def is_check(line: str) -> bool:
    return _CHECK.match(line) is not None


def parse_check(line: str, parameters: Collection[str]) -> list[Parsed]:
    """Where the answer cannot be parsed, the question alone still may be."""
    limits.SUBMISSION_LINE.check(len(line))
    try:
        candidates = readings(_after_check(line, parameters))
    except ProbError as error:
        parser = _after_check(line, parameters)
        questions = possible_questions(parser)
        if not questions:
            raise
        is_left_open = parser.tokens[-2].sign == "=" or questions[0].node.span[1] == parser.tokens[-1].start
        return [Parsed(asked, None if is_left_open else error) for asked in questions]
    return [Parsed(asked, None if typed.is_blank else typed) for asked, typed in candidates]


def _after_check(line: str, parameters: Collection[str]) -> Parser:
    parser = Parser(line, parameters)
    parser.advance()
    return parser


def asks_the_engine(typed: TypedAnswer) -> bool:
    return any(part.is_query or is_statistic(part) for node in typed.nodes for part in node.descendants())
