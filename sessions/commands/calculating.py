"""The value of a typed expression: one query, or arithmetic on several."""

from functools import partial

from probtui.core.base.expression import Equation, Term, concluding, equation
from probtui.core.base.numbers import Number
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Detail, Step
from probtui.core.probability.conditional import Row
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import Worked, calculate, parameter
from probtui.sessions.language.syntax import Node

_AUTOMATIC = Using()


def calculated(context: CommandContext, node: Node, using: Using = _AUTOMATIC) -> Numbers:
    return using.ask(context, context.query(node)) if node.is_query else _arithmetic(context, node, using)


def single(context: CommandContext, node: Node, using: Using = _AUTOMATIC) -> Numbers:
    """As `calculated`, where one number is needed."""
    if not node.is_query:
        return _arithmetic(context, node, using)
    query = context.query(node)
    if query.columns:
        raise node.error(
            f"{node.text} is a whole table, and one number is needed here", f"give {query.columns[0].name} a state"
        )
    numbers = using.ask(context, query)
    if len(numbers.rows) != 1:
        raise node.error(f"{node.text} has no single value here", "ask it alone to see why")
    return numbers


def _arithmetic(context: CommandContext, node: Node, using: Using) -> Numbers:
    parts: dict[str, Numbers] = {}

    def leaf(part: Node) -> Worked:
        if not part.is_query:
            return Worked.of(parameter(part, context.state.notebook.parameters))
        numbers = single(context, part, using)
        parts[str(numbers.title)] = numbers
        return Worked(_symbol(numbers), numbers.value, numbers.value)

    worked = calculate(node, leaf)
    if using.method and not parts:
        raise node.error(f"{node.text} holds no probability for {using.method.name} to find")
    steps = [*map(_step, parts.values()), Step("Arithmetic", [concluding(equation(*worked))])]
    notes = [] if using.is_exact else [f"{title}: {' '.join(part.notes)}" for title, part in parts.items()]
    value: Number = worked.value
    return Numbers(title=TEXT.write(worked.symbols), rows=[Row((), value)], notes=notes, working=Working(lambda: steps))


def _symbol(numbers: Numbers) -> Term:
    return Term("P", (str(numbers.title).removeprefix("P(").removesuffix(")"),), value=numbers.value)


def _step(numbers: Numbers) -> Step:
    expand = partial(_reasons, numbers.working) if numbers.working and numbers.working.derive else None
    return Step("", [equation(_symbol(numbers), numbers.value)], expand, Detail.KEY)


def _reasons(working: Working) -> list[Step]:
    """Without a last step that only states the value, as the line above them has done."""
    steps = [step for step in working.steps if not step.is_aside]
    match steps:
        case [*reasons, Step(claims=[Equation(sides=(Term(), _))], expand=None)]:
            return reasons
    return steps
