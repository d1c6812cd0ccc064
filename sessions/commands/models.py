"""Variables, arrows and functions."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, exact_text
from probtui.core.base.words import listed, printable, spelled
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import Template
from probtui.core.probability.cpd import CPD, check_size, function_table
from probtui.core.probability.events import truth_table
from probtui.core.probability.variable import BOOLEAN, Variable
from probtui.sessions.language.constants import constant
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.quantities import state_value, state_values
from probtui.sessions.language.resolver import LOGICAL
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_NAME_ENDS = (",", "in", "->", "<-", ":=", "{", "}", "=", "(", ")", "|", "<", ">", ":")


def put(turn: Turn, table: CPD) -> None:
    if turn.state.facts and (table.parents or not table.is_blank or table.name in turn.network):
        raise ProbError("facts stand in place of a network", "state it with `given`, or type `new` to build a network")
    turn.update(network=turn.network.with_table(table))


def _names(parser: Parser) -> list[Node]:
    return parser.separated(lambda: parser.label("a variable's name", _NAME_ENDS))


def declare(turn: Turn) -> Result:
    nodes = _names(turn.parser)
    states = _states(turn.parser) if turn.parser.accept("in", "=", ":") or turn.parser.next.sign == "{" else BOOLEAN
    notes = []
    for node in nodes:
        with node.blamed():
            for name in _over_time(turn, node):
                notes += _declare(turn, Variable(name, states).checked())
    shown = listed(states, "or", 8)
    for node in nodes:
        if node.kind != "string" and " " in node.text:
            words = node.text.split()
            notes.append(f"{node.text} is one variable. Commas would make {len(words)}: var {', '.join(words)}")
    return Result(notes=[f"{listed(node.text for node in nodes)} can be {shown}.", *notes])


def _over_time(turn: Turn, node: Node) -> list[str]:
    """`X[t]` stands for three variables of the template. Any other name is just itself."""
    name = printable(node.text)
    if node.kind != "string" and name.startswith(("+", "-", "¬", "~", "!")):
        raise node.error(f"{name} is an event, and a variable is needed here", f"write {name[1:].upper()}")
    if node.kind == "string" or not name.replace(" ", "").endswith("[t]"):
        return [name]
    turn.declared_time = True
    template = turn.state.template or Template(BayesNet())
    return [name.rpartition("[")[0].strip() + index for index in template.indexes]


def _states(parser: Parser) -> tuple[str, ...]:
    if parser.accept("{"):
        nodes = parser.separated(lambda: parser.label("a state", (",", "}")))
        parser.expect("}")
        if dots := next(
            (node for node in nodes if node.kind != "string" and (".." in node.text or node.text == "…")), None
        ):
            raise dots.error(
                "dots do not stand for the states in between", "list them all, or write a range with no braces: in 1..6"
            )
        return tuple(printable(node.text) for node in nodes)
    node = parser.arithmetic()
    if node.kind != "range" or len(node.parts) != 2:
        raise node.error("expected the states", "such as {none, light, heavy} or 1..6")
    low, high = map(constant, node.parts)
    if low.denominator != 1 or high.denominator != 1 or low > high:
        raise node.error("a range runs from a whole number up to another", "such as 1..6")
    limits.STATES.check(int(high - low) + 1, span=node.span)
    return tuple(str(exact_text(number)) for number in range(int(low), int(high) + 1))


def _declare(turn: Turn, variable: Variable) -> list[str]:
    """Declare a variable, or give one new states. Arrows stay; numbers that spoke of the old states cannot."""
    network = turn.network
    if variable.name not in network:
        put(turn, CPD(variable))
        return []
    old = network[variable.name].variable
    if old == variable:
        return []
    affected = [network[name] for name in (variable.name, *network.children[variable.name])]
    for table in affected:
        *parents, child = (variable if member == old else member for member in table.family)
        put(turn, CPD(child, parents))
    notes = []
    if emptied := [table.name for table in affected if not table.is_blank]:
        notes.append(f"The numbers of {listed(emptied)} no longer fit, and were erased; `undo` brings them back.")
    before, is_timed = turn.state.evidence, old.name.endswith("[t]")
    stale = old.name.removesuffix("t]") if is_timed else None
    evidence = before.within(lambda known: known != old and not (stale and known.name.startswith(stale)))
    if len(evidence) < len(before):
        notes.append(f"The evidence on {old.name} no longer fits, and was retracted.")
    turn.update(evidence=evidence)
    return notes


def arrows(turn: Turn) -> Result:
    parser = turn.parser
    groups, signs = [_names(parser)], []
    while parser.next.sign in ("->", "<-") or (parser.next.sign, parser.ahead().sign) == ("<", "-"):
        signs.append("→" if parser.advance().sign == "->" else "←")
        parser.accept("-")
        groups.append(_names(parser))
    for node in (node for group in groups for node in group):
        if not turn.resolver.find_variable(node):
            _refuse_as_new_name(turn, node)
            for name in _over_time(turn, node._replace(text=node.text.replace("[t-1]", "[t]"))):
                put(turn, CPD(Variable(name).checked()))
    for sign, pair in zip(signs, pairwise(groups)):
        sources, targets = pair if sign == "→" else pair[::-1]
        for node in targets:
            table = turn.network[turn.resolver.variable(node).name]
            parents = tuple(dict.fromkeys((*table.parents, *turn.resolver.variables(sources))))
            if parents != table.parents:
                with node.blamed():
                    reparent(turn, table, parents)
    names = [", ".join(node.text for node in group) for group in groups]
    return Result(notes=[" ".join([names[0], *map(" ".join, zip(signs, names[1:]))]) + "."])


def _refuse_as_new_name(turn: Turn, node: Node) -> None:
    """Arrows declare the names that are new, so a word that was meant otherwise must not become part of one."""
    if node.kind == "string":
        return
    word, _, rest = node.text.partition(" ")
    if word.islower() and turn.resolver.names.find_variables(rest):
        raise node.error(
            f"no command is called {word}, and no variable {node.text}",
            f'`forget` erases the arrows into a variable; for a new variable, write "{node.text}" in quotes',
        )
    name, bracket, index = node.text.partition("[")
    if bracket and index not in ("t]", "t-1]"):
        with node.blamed():
            turn.resolver.names.refuse_timeless(name, node.text)


def reparent(turn: Turn, table: CPD, parents: Sequence[Variable]) -> CPD:
    """Give a variable other parents. That would lose its rows or its arrows, so it must have none to lose."""
    blank = CPD(table.variable, parents)
    put(turn, blank)  # first, since a cycle is the greater fault
    if not table.is_blank or not set(table.parents).issubset(parents):
        now = f"depends on {listed(parent.name for parent in table.parents)}" if table.parents else "has no parents"
        raise ProbError(
            f"{table.name} {now} so far, and every row must have the same parents",
            f"to start its table afresh, type `forget {spelled(table.name)}` first",
        )
    return blank


def forget(turn: Turn) -> Result:
    variables = turn.resolver.variables(_names(turn.parser))
    for variable in variables:
        put(turn, CPD(variable))
    return Result(notes=[f"Erased the table of {listed(variable.name for variable in variables)}."])


def function(turn: Turn) -> Result:
    name = turn.parser.label("a variable's name", _NAME_ENDS)
    turn.parser.expect(":=")
    node = turn.parser.event()
    turn.parser.finish()
    with node.blamed():
        parents, outcomes, states = _outcomes(turn, node)
    declared = turn.network[name.text].variable if name.text in turn.network else None
    with name.blamed():
        variable = _fitting(declared, states) or Variable(printable(name.text), states).checked()
        notes = [note for each in _over_time(turn, name) for note in _declare(turn, variable._replace(name=each))]
        truths = variable.truth is not None and states == BOOLEAN
        places = [variable.truth, 1 - (variable.truth or 0)] if truths else _places(variable, states)
        put(turn, function_table(variable, parents, np.array(places)[outcomes]))
    source = f"follows from {listed(parent.name for parent in parents)}" if parents else "is constant"
    return Result(notes=[f"{variable.name} {source}, and can be {listed(variable.states, 'or')}.", *notes])


def _fitting(declared: Variable | None, states: Sequence[str]) -> Variable | None:
    """The variable as declared, if the function's values are among its states."""
    if declared and (
        len(_places(declared, states)) == len(states) or (states == BOOLEAN and declared.truth is not None)
    ):
        return declared
    return None


def _places(variable: Variable, outcomes: Sequence[str]) -> list[int]:
    """The state of the variable for each outcome that it has. Numbers go by value, so 1/2 is the state 0.5."""
    place = {value: at for at, value in enumerate(state_values(variable.states)) if value is not None}
    named = {state: at for at, state in enumerate(variable.states)}
    found = (named.get(outcome, place.get(state_value(outcome))) for outcome in outcomes)  # type: ignore[arg-type]
    return [at for at in found if at is not None]


def _outcomes(turn: Turn, node: Node) -> tuple[Sequence[Variable], Array, tuple[str, ...]]:
    """The variables that the expression reads, its outcome in each of their worlds, and the outcomes' names."""
    if copied := turn.resolver.find_variable(node):
        return [copied], np.arange(copied.size), copied.states
    negated = node.kind == "-" and (inner := turn.resolver.find_variable(node.parts[0])) and inner.truth is not None
    if node.kind in LOGICAL or node.kind == "name" or negated:
        event = turn.resolver.event(node)
        check_size(event.variables)
        return event.variables, np.where(truth_table(event, event.variables), 0, 1), BOOLEAN
    variables, values, _ = turn.resolver.quantity(node)
    place = {value: at for at, value in enumerate(sorted(set(values.flat)))}
    outcomes = np.array([place[value] for value in values.flat]).reshape(values.shape)
    return variables, outcomes, tuple(str(exact_text(value)) for value in place)
