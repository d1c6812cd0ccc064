"""Reading a typed answer in the way that the kind of the right answer calls for, and marking it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import Answer, Listing, Numbers, Verdict
from probtui.core.probability.events import Observed, separate
from probtui.core.probability.names import choose, matching
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.core.tutor.choices import mark_assignment, mark_choice, mark_names, mark_rows, mark_statement
from probtui.core.tutor.marking import Attempt, Submission
from probtui.core.tutor.verdicts import mark
from probtui.sessions.commands.calculating import single
from probtui.sessions.commands.check_lines import TypedAnswer
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.bare_answers import NO_WORDS, YES_WORDS
from probtui.sessions.language.constants import is_constant
from probtui.sessions.language.syntax import Node

_YES = (*YES_WORDS, "holds")
_NO = (*NO_WORDS, "not independent", "not guaranteed")
_EMPTY = ("none", "nothing", "∅")
_NAMED_ROWS = 4  # in a hint, enough to show their order


def is_markable(answer: Answer) -> bool:
    if isinstance(answer, Listing):
        return bool(answer.columns)
    if isinstance(answer, Numbers):
        return bool(answer.rows)
    return isinstance(answer, Verdict)


def mark_answer(context: CommandContext, right: Answer, typed: TypedAnswer, given: Query) -> Verdict:
    """`right` is markable, and `given` is the evidence that it rests on."""
    if isinstance(right, Verdict):
        return mark_statement(right, _says_yes(typed.node))
    if isinstance(right, Listing) and list(right.columns) == ["variable"]:
        return mark_names(right, _names(context, right, typed))
    if isinstance(right, Listing):
        return mark_rows(right, _cells(right, typed))
    assert isinstance(right, Numbers)
    verdict = _mark_best(context, right, typed, given) if right.gist == "best" else None
    if verdict:
        return verdict
    if right.gist != "all" and typed.is_one_number and not _is_labelled(typed):
        right = replace(right, rows=right.rows[:1])
    return mark_numbers(context, right, typed, lambda submission: mark(right, submission))


def mark_numbers(
    context: CommandContext, right: Numbers, typed: TypedAnswer, judge: Callable[[Submission], Verdict]
) -> Verdict:
    """An answer that is written in several ways has to be right in each."""
    labelled = _labelled(right, typed)
    forms = [labelled] if labelled else typed.numbers
    if not forms:
        raise typed.node.error(f"the answer is {counted(len(right.rows), 'number')}", "write 0.7, 7/10 or 70%")
    verdicts = [judge(submission(context, typed.node, form, right)) for form in forms]
    return next((verdict for verdict in verdicts if not verdict.holds), verdicts[0])


def submission(context: CommandContext, typed: Node, numbers: Sequence[Node], right: Numbers) -> Submission:
    if len(numbers) != len(right.rows):
        keys = (f"({', '.join(row.key)})" if len(row.key) > 1 else "".join(row.key) for row in right.rows)
        is_orderly = len(right.rows) > 1 and right.gist == "all"  # a ranking's order would give the answer away
        hint = f"one each for {listed(keys, most=_NAMED_ROWS + 1)}" if is_orderly else None
        raise typed.error(f"the answer has {counted(len(right.rows), 'number')}, not {len(numbers)}", hint)
    return Submission(typed.text, [_attempt(context, node) for node in numbers])


def _attempt(context: CommandContext, node: Node) -> Attempt:
    """A decimal or a percentage is taken to be rounded, and anything else to be exact."""
    value = single(context, node).value
    sign, unsigned = ("-", node.parts[0]) if node.kind == "-" else ("", node)
    is_percent = unsigned.kind == "percent"
    numeral = unsigned.parts[0] if is_percent else unsigned
    if numeral.kind != "number":
        return Attempt(value)
    return Attempt.of_numeral(sign + numeral.text, is_percent)


def _is_labelled(typed: TypedAnswer) -> bool:
    return bool(typed.names) and all(node.kind == "=" and is_constant(node.parts[1]) for node in typed.names or ())


def _labelled(right: Numbers, typed: TypedAnswer) -> list[Node]:
    """The numbers of `walk=2.99, taxi=3`, in the order of the rows. Empty for an answer of another form."""
    if not _is_labelled(typed) or len(right.rows[0].key) != 1:
        return []
    labels = [row.key[0] for row in right.rows]
    numbers: dict[int, Node] = {}
    for label, number in (node.parts for node in typed.names or ()):
        with label.blamed():
            row = choose(label.text, labels, "row")
        if row in numbers:
            raise label.error(f"{label.text} is given twice")
        numbers[row] = number
    return [numbers[row] for row in sorted(numbers)]


def _says_yes(node: Node) -> bool:
    word = " ".join(node.text.lower().split())
    if word not in (*_YES, *_NO):
        raise node.error("the answer to this question is yes or no")
    return word in _YES


def _names(context: CommandContext, right: Listing, typed: TypedAnswer) -> list[str]:
    """Spelled as the model or the listing spells them."""
    listed_names = [row.key[0] for row in right.rows]
    if typed.node.text.lower() in _EMPTY and not context.state.model.names.find_variables(typed.node.text):
        return []
    if typed.names is None:
        raise typed.node.error("the answer to this question is a list of names", "such as {A, B}, or {} for none")
    names = []
    for node in typed.names:
        found = matching(node.text, listed_names)
        names.append(listed_names[found[0]] if found else context.resolver.variable(node).name)
    return list(dict.fromkeys(names))


def _cells(right: Listing, typed: TypedAnswer) -> list[str]:
    count = sum(len(row.key) for row in right.rows)
    if typed.names is None or len(typed.names) != count:
        needs = f"the answer is {counted(len(right.rows), 'row')} of {listed(right.columns)}"
        raise typed.node.error(needs, "put each row in brackets, as in [[a, b], [c, d]]")
    return [node.text for node in typed.names]


def _mark_best(context: CommandContext, right: Numbers, typed: TypedAnswer, given: Query) -> Verdict | None:
    """None if the answer gives numbers, and names no choice."""
    is_numbers = any(typed.numbers) and all(_is_number(context, node) for node in typed.numbers[0])
    variables = _variables(context, right.columns)
    if variables:
        try:
            assignment = _assignment(context, variables, typed)
        except ProbError:
            if is_numbers and typed.is_one_number:  # the assignment's probability
                return None
            raise
        return mark_assignment(context.state.model, given, right, typed.node.text, assignment, context.mode)
    options = [", ".join(row.key) for row in right.rows]
    choice = ", ".join(node.text for node in typed.names) if typed.names else typed.node.text
    if (is_numbers or _is_labelled(typed)) and not matching(choice, options):
        return None
    if len(right.columns) > 1 and not matching(choice, options):  # the rows hold the best alone
        return mark_choice(right, choice, None)
    with typed.node.blamed():
        row = choose(choice, sorted(options), right.columns[0])  # sorted, so that a hint gives nothing away
    chosen = options.index(sorted(options)[row])
    return mark_choice(right, options[chosen], right.rows[chosen].value)


def _is_number(context: CommandContext, node: Node) -> bool:
    if node.kind in ("name", "string", "index", "call"):
        return node.text in context.state.notebook.parameters
    return node.is_query or all(_is_number(context, part) for part in node.parts)


def _variables(context: CommandContext, columns: Sequence[str]) -> list[Variable]:
    """Empty unless each column is a variable of the model."""
    with suppress(ProbError):
        variables = [context.state.model.names.variable(column) for column in columns]
        if [variable.name for variable in variables] == list(columns):
            return variables
    return []


def _assignment(context: CommandContext, variables: Sequence[Variable], typed: TypedAnswer) -> Observed:
    """A state for each variable: in their order, or as events in any order."""
    nodes = typed.names or []
    states = [matching(node.text, variable.states) for node, variable in zip(nodes, variables)]
    if len(nodes) == len(variables) and all(len(found) == 1 for found in states):
        return {variable: found[0] for variable, found in zip(variables, states)}
    needs = f"the answer is a state for each of {listed(variable.name for variable in variables)}"
    if len(nodes) != len(variables) and all(states):
        raise typed.node.error(f"{needs}: {len(variables)} in all, not {len(nodes)}")
    assignment, others = separate(context.resolver.events(nodes))
    if others or set(assignment) != set(variables):
        raise typed.node.error(needs)
    return {variable: assignment[variable] for variable in variables}
