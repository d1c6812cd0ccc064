"""The numbers of a typed answer, each with the row that it is meant for."""

import re
from collections.abc import Callable, Sequence

from probtui.core.base.numbers import as_float, is_formula
from probtui.core.base.words import SUPERSCRIPT_DIGITS, counted, listed, lowered
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.probability.names import choose, matching
from probtui.core.tutor.attempts import Attempt, Submission
from probtui.core.tutor.verdicts import wrong_verdict
from probtui.sessions.commands.asking.calculating import single
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import TypedAnswer
from probtui.sessions.language.constants import is_constant
from probtui.sessions.language.syntax import Node
from probtui.sessions.language.tokens import tokenize

_NAMED_ROWS = 4  # in a hint, enough to show their order
_SCIENTIFIC = r"(?P<digits>-?[0-9]*\.[0-9]+)\*10(?:\^|\*\*)\(?(?P<exponent>[-+]?[0-9]+)\)?"
_INITIALS = {"t": "true", "f": "false", "y": "yes", "n": "no"}


def mark_numbers(
    context: CommandContext, right: Numbers, typed: TypedAnswer, judge: Callable[[Submission], Verdict]
) -> Verdict:
    """An answer that is written in several ways has to be right in each."""
    labelled = _labelled(right, typed)
    forms = [labelled] if labelled else typed.numbers
    if has_only_solutions(right) and any(token.sign == ".." for token in tokenize(typed.node.text)):
        said = f"{typed.node.text} is not right. The facts allow separate values, and none between them."
        return wrong_verdict(right, said, "range-for-solutions")
    if has_only_solutions(right) or (_has_several_roots(right) and not labelled):
        forms = [_ascending(context, form) for form in forms or _alternatives(typed)]
    if not forms:
        raise typed.node.error(f"the answer is {counted(len(right.rows), 'number')}", "write 0.7, 7/10 or 70%")
    verdicts = [judge(submission(context, typed.node, form, right)) for form in forms]
    return next((verdict for verdict in verdicts if not verdict.holds), verdicts[0])


def has_only_solutions(right: Numbers) -> bool:
    """Whether facts leave one probability a choice of separate values."""
    keys = [row.key for row in right.rows]
    return len(keys) > 1 and keys == [(f"solution {place}",) for place in range(1, len(keys) + 1)]


def _has_several_roots(right: Numbers) -> bool:
    """Whether it is the answer of `solve`, whose numbers are in ascending order."""
    is_solved = (right.question or "").lower().startswith("solve ")
    return is_solved and len(right.rows) > 1 and not any(is_formula(row.value) for row in right.rows)


def _ascending(context: CommandContext, numbers: Sequence[Node]) -> list[Node]:
    def size(node: Node) -> float:
        with node.blamed():
            return as_float(single(context, node).value)

    return sorted(numbers, key=size)


def _alternatives(typed: TypedAnswer) -> list[Sequence[Node]]:
    """The numbers of `0.2 or 0.5`."""
    match typed.names:
        case [node] if node.kind == "or" and all(map(is_constant, node.parts)):
            return [node.parts]
    return []


def submission(context: CommandContext, typed: Node, numbers: Sequence[Node], right: Numbers) -> Submission:
    if len(numbers) != len(right.rows):
        keys = (f"({', '.join(row.key)})" if len(row.key) > 1 else "".join(row.key) for row in right.rows)
        is_orderly = len(right.rows) > 1 and right.gist == "all"  # a ranking's order would give the answer away
        hint = f"one each for {listed(keys, most=_NAMED_ROWS + 1)}" if is_orderly else None
        raise typed.error(f"the answer has {counted(len(right.rows), 'number')}, not {len(numbers)}", hint)
    return Submission(typed.text, [_attempt(context, node) for node in numbers])


def _attempt(context: CommandContext, node: Node) -> Attempt:
    """A decimal, a percentage or 2.4 × 10^-1 is taken to be rounded, and anything else to be exact."""
    value = single(context, node).value
    scientific = re.fullmatch(_SCIENTIFIC, _in_one_line(node.text))
    if scientific:
        return Attempt.of_numeral(f"{scientific['digits']}e{scientific['exponent']}", percent=False)
    sign, unsigned = ("-", node.parts[0]) if node.kind == "-" else ("", node)
    is_percent = unsigned.kind == "percent"
    numeral = unsigned.parts[0] if is_percent else unsigned
    if numeral.kind != "number":
        return Attempt(value)
    return Attempt.of_numeral(sign + numeral.text, is_percent)


def _in_one_line(text: str) -> str:
    """`2.6 * 10⁶` as `2.6*10^6`."""
    return re.sub(f"[{SUPERSCRIPT_DIGITS}]+", lambda raised: f"^{lowered(raised[0])}", text.replace(" ", ""))


def is_label(node: Node) -> bool:
    """Whether it is a number with a name, as in `taxi=3`."""
    return node.kind == "=" and is_constant(node.parts[1])


def is_labelled(typed: TypedAnswer) -> bool:
    return bool(typed.names) and all(map(is_label, typed.names or ()))


def _labelled(right: Numbers, typed: TypedAnswer) -> list[Node]:
    """The numbers of `walk=2.99, taxi=3`, in the order of the rows. Empty for an answer of another form."""
    if not is_labelled(typed) or len({row.key[:-1] for row in right.rows}) != 1 or not right.rows[0].key:
        return []
    return list(numbers_by_row(right, typed.names or ()).values())


def numbers_by_row(right: Numbers, labels: Sequence[Node]) -> dict[int, Node]:
    """In the order of the rows."""
    names = [row.key[-1] for row in right.rows]
    numbers: dict[int, Node] = {}
    for label, number in (node.parts for node in labels):
        with label.blamed():
            row = choose(unabbreviated(label.text, names), names, "row")
        if row in numbers:
            raise label.error(f"{label.text} is given twice")
        numbers[row] = number
    return {row: numbers[row] for row in sorted(numbers)}


def unabbreviated(text: str, states: Sequence[str]) -> str:
    """T stands for true, and so on, unless a state has that very name."""
    word = _INITIALS.get(text.lower(), text)
    return word if matching(word, states) and not matching(text, states) else text
