"""Hints for a refused line that bears the marks of LaTeX or of running text."""

import re

from probtui.core.base.errors import Span
from probtui.core.base.words import listed
from probtui.sessions.language.tokens import plain, tokenize

_LATEX = {
    command: sign
    for sign, commands in {
        "|": "mid vert",
        "not": "neg lnot bar overline",
        "and": "land wedge cap",
        "or": "lor vee cup",
        "_|_": "perp",
        "->": "to rightarrow",
        "<-": "leftarrow",
        "<=": "le leq",
        ">=": "ge geq",
        "!=": "ne neq",
        "in": "in",
        "~": "sim",
        "*": "times cdot",
        "a/b": "frac dfrac tfrac",
        "P": "Pr",
    }.items()
    for command in commands.split()
}
_COMMAND = r"\\([A-Za-z]+)(?![A-Za-z.\\])"  # the folders and the file of C:\in\to.csv are none
_MARKS = {
    r"^\$.*\$[.,]?$": "LaTeX is not read: leave out the $ signs",
    r"\\(?:text|math[a-z]+)\{|\\(?:left|right)\W|\\[%{]": "LaTeX is not read: type the line as it is printed",
    r"^Pr?\[.*\]$": "a probability takes round brackets, as in P(a | b)",
    r"10⁻": "write a negative power as 10^-2",
}


def pasted_hint(line: str, fault: Span) -> str | None:
    """Quoted names and comments may hold anything, so they are not looked at."""
    text = plain(line)
    for token in tokenize(line):
        if token.kind in ("string", "unclosed", "comment"):
            text = text[: token.start] + " " * (token.end - token.start) + text[token.end :]
    commands = dict.fromkeys(name for name in re.findall(_COMMAND, text) if name in _LATEX)
    if commands:
        return "LaTeX is not read: write " + listed(f"`{_LATEX[name]}` for \\{name}" for name in commands)
    start, _ = fault
    if text[start:].strip() in (".", ";"):
        return "leave out the closing punctuation"
    return next((hint for mark, hint in _MARKS.items() if re.search(mark, text.strip())), None)
