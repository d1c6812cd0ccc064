"""`learn` and `update`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import Graph
from probtui.core.base.words import counted, listed, printable, spelled
from probtui.core.document.step import Step
from probtui.core.learning.data import MISSING, Column, Data, in_order
from probtui.core.learning.model import Learned
from probtui.core.learning.reading import Roles, read_data
from probtui.core.learning.structure import hill_climb, spanning_tree
from probtui.core.probability.names import matching
from probtui.core.probability.variable import BOOLEAN, Variable
from probtui.sessions.commands.data_files import (
    FILE_OPTIONS,
    file_format,
    merge_notes,
    names_in,
    one_name,
    unused_notes,
)
from probtui.sessions.commands.learning_steps import climbing_steps, counting_step, tree_steps
from probtui.sessions.commands.methods import named_method
from probtui.sessions.commands.registry import BY_WORD
from probtui.sessions.language.constants import constant, items, whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

METHODS = BY_WORD["learn"].methods
_CLASSIFIERS = ("naive", "tan", "aode")
_OPTIONS = ("smoothing", "class", "ignore", "continuous", "parents", *FILE_OPTIONS)
_METHODS_OF = {"class": _CLASSIFIERS, "continuous": _CLASSIFIERS, "parents": ("hill-climb",)}
_MOST_PARENTS = 4
_MOST_SMOOTHING = 10**100  # EM works in floats
_FEW_STATES = 6  # a column with no more is surely a variable
_FEW_NUMBERS = 10  # and so is a scale of whole numbers
_NEARLY_ALL = 0.9

Options = Mapping[str, Node]


def learn(turn: Turn) -> Result:
    file = turn.parser.path(stops=["using"])
    method, options = _method_and_options(turn.parser)
    smoothing, form, roles = _smoothing(options), file_format(options), _roles(turn, method, options)
    with file.blamed():
        path = turn.source(file, ".csv")
        reading = read_data(path, form, roles)
    notes = [*reading.notes, *unused_notes(reading)]
    continuous = _columns(reading.data, options, "continuous")
    label = next(iter(_columns(reading.data, options, "class")), None)
    if method == "counts":
        columns = [_for_variable(reading.data, variable, notes) for variable in turn.network.variables]
    else:
        columns = _variables(reading.data, label, continuous, notes)
    data = _without_empty_rows(Data(columns, reading.data.weights), notes)
    names = [name for name in data.columns if name not in continuous]
    _check_variables(data, method, names)
    if method in _CLASSIFIERS:
        label = label or names[-1]
    graph, steps = (turn.network.graph, []) if method == "counts" else _structure(data, method, names, label, options)
    notes += [note for name in names for note in _suspicions(data.columns[name], data.rows)]
    notes += _replaced(turn.state, method)
    turn.state = turn.state.cleared()._replace(title=printable(path.stem))
    return _adopt(turn, Learned(data, method, graph, smoothing, label, tuple(continuous), form), steps, notes)


def _method_and_options(parser: Parser) -> tuple[str, Options]:
    options, method = parser.options(_OPTIONS), "counts"
    if parser.accept("using"):
        method = named_method(parser, METHODS)
    options |= parser.options(_OPTIONS)
    parser.finish()
    for name, methods in _METHODS_OF.items():
        if name in options and method not in methods:
            raise options[name].error(f"{name}= does not apply to {method}", f"it is for {listed(methods)}")
    return method, options


def _smoothing(options: Options) -> Fraction:
    if "smoothing" not in options:
        return Fraction(1)
    smoothing = Fraction(constant(options["smoothing"]))
    if smoothing < 0:
        raise options["smoothing"].error("smoothing cannot be negative")
    if smoothing > _MOST_SMOOTHING:
        raise options["smoothing"].error("so much smoothing would leave nothing of the data")
    return smoothing


def _roles(turn: Turn, method: str, options: Options) -> Roles:
    """The columns that the line, or the typed model, has a use for. None may have two."""
    ignored, continuous = names_in(options, "ignore"), names_in(options, "continuous")
    if method == "counts":
        if not turn.network or turn.state.template or turn.state.facts:
            hint = "type them, as in `A -> B`, or learn them: … using chow-liu"
            raise ProbError("counting needs the arrows first", hint)
        return Roles(list(turn.network.tables), (), ignored, uses_others=False)
    label = [one_name(options["class"], "class")] if "class" in options else []
    if label and matching(label[0], continuous):
        raise options["class"].error("the class cannot be continuous")
    return Roles(label, continuous, ignored)


def _columns(data: Data, options: Options, key: str) -> list[str]:
    names = []
    for node in items(options[key]) if key in options else ():
        with node.blamed():
            names.append(data.column(node.text).name)
    return list(dict.fromkeys(names))


def _variables(data: Data, label: str | None, continuous: Sequence[str], notes: list[str]) -> list[Column]:
    """Each column that holds anything, as a variable."""
    columns = []
    for name, column in data.columns.items():
        if name in continuous and column.variable.states:
            columns.append(column)
        elif column.variable.states or name in (label, *continuous):
            columns.append(_with_own_states(column, name, notes))
        else:
            notes.append(f"The column {name} is empty, and was left out.")
    if not columns:
        raise ProbError("the table has no data under its header")
    return columns


def _with_own_states(column: Column, name: str, notes: list[str]) -> Column:
    states = column.states_among()
    if not states:
        raise ProbError(f"the column {column.name} is empty")
    notes += merge_notes(column, states)
    return column.recoded(Variable(name, tuple(in_order(set(states.values())))), states)


def _for_variable(data: Data, variable: Variable, notes: list[str]) -> Column:
    """A typed variable's column. Its declared states are kept if they cover the data."""
    column = data.column(variable.name)
    states = column.states_among(variable.states)
    strangers = in_order(set(states.values()).difference(variable.states))
    if states and not strangers:
        notes += merge_notes(column, states)
        return column.recoded(variable, states)
    if states and variable.states != BOOLEAN:
        notes.append(
            f"The declared states of {variable.name} lack {listed(strangers)}, so it has the data's states instead."
        )
    return _with_own_states(column, variable.name, notes)


def _without_empty_rows(data: Data, notes: list[str]) -> Data:
    if not all(column.has_gaps for column in data.columns.values()):
        return data
    filled = np.logical_or.reduce([column.codes != MISSING for column in data.columns.values()])
    if not filled.all():
        notes.append(f"Passed over {counted(int((~filled).sum()), 'row')} in which every variable is missing.")
    return data.selected(filled)


def _check_variables(data: Data, method: str, names: Sequence[str]) -> None:
    if len(names) < (2 if method in ("tan", "aode") else 1) or not data.cases:
        raise ProbError("too few columns are left to learn from")
    for name in names:
        hint = f"{name} looks like an identifier or a measurement: add ignore=[{spelled(name)}]"
        limits.STATES.check(data.columns[name].variable.size, hint)


def _structure(
    data: Data, method: str, names: Sequence[str], label: str | None, options: Options
) -> tuple[Graph, list[Step]]:
    given = [label] if label else []
    features = [name for name in names if name != label]
    empty: Graph = dict.fromkeys(features, ())
    if method == "hill-climb":
        most_parents = whole(options["parents"], "parents", 1) if "parents" in options else _MOST_PARENTS
        first, moves = hill_climb(data, features, most_parents)
        steps = climbing_steps(empty, first, moves)
    elif method in ("tan", "chow-liu"):
        weights, moves = spanning_tree(data, features, given)
        steps = tree_steps(empty, label, weights, moves)
    else:
        moves, steps = [], []
    graph = moves[-1].graph if moves else empty
    return {**dict.fromkeys(given, ()), **{name: (*given, *parents) for name, parents in graph.items()}}, steps


def _suspicions(column: Column, rows: int) -> Iterator[str]:
    size, name = column.variable.size, spelled(column.name)
    if size <= _FEW_STATES:
        return
    has_fractions = any("." in state for state in column.variable.states)
    if column.is_numeric and (has_fractions or _FEW_NUMBERS < size < rows):
        yield (
            f"{column.name} looks like a measurement, but each value was taken as a state. "
            f"Consider continuous=[{name}] or ignore=[{name}]."
        )
    elif size >= _NEARLY_ALL * rows:
        yield (
            f"{column.name} looks like an identifier, since nearly every row has its own value. "
            f"Consider ignore=[{name}]."
        )


def _replaced(state: State, method: str) -> Iterator[str]:
    """A note on what the session had, and the new model has not."""
    if method == "counts":
        parts = {"tables": any(not table.is_blank for table in state.network)}
    else:
        parts = {"model": bool(state.network)}
    parts |= {
        "evidence": bool(state.evidence),
        "losses": bool(state.losses),
        "named factors": bool(state.factors),
        "parameters": bool(state.parameters),
    }
    gone = [name for name, is_present in parts.items() if is_present]
    if gone:
        yield f"This drops the earlier {listed(gone)}; `undo` goes back."


def _adopt(turn: Turn, learned: Learned, steps: Sequence[Step], notes: Sequence[str]) -> Result:
    turn.update(network=learned.network, learned=learned)
    return Result(
        f"learn using {learned.method}",
        notes=[*_summary(learned), *notes],
        derive=lambda: [*steps, counting_step(learned)],
    )


def _summary(learned: Learned) -> Iterator[str]:
    network, data = learned.network, learned.data
    variables = counted(len(network) + len(learned.gaussians), "variable")
    arrows = counted(sum(len(table.parents) for table in network), "arrow")
    source = counted(data.rows, "row")
    if data.weights is not None:
        source = f"{counted(data.cases, 'case')} in {source}"
    purpose = f" to classify {learned.label}" if learned.label else ""
    yield f"Learned {variables} and {arrows} from {source}{purpose}, with smoothing={learned.smoothing}."
    if learned.estimates:
        slowest = max(learned.estimates, key=lambda estimate: (not estimate.converged, estimate.rounds))
        rounds = counted(slowest.rounds, "round")
        outcome = f"converged in {rounds}"
        if not slowest.converged:
            outcome = f"had not converged after {rounds}: the last still moved a number by {slowest.change:.1g}"
        filled = listed((table.name for table in network if table.cells.inexact), most=6)
        yield f"Missing cells were filled in by EM, which {outcome}. The numbers of {filled} are approximate."
    gaps = [table.name for table in network if table.cells.holes is not None]
    if gaps:
        yield f"The data lacks some combinations of the parents of {listed(gaps)}. Those rows stay missing."


def update(turn: Turn) -> Result:
    file, options = turn.parser.path(), turn.parser.options(FILE_OPTIONS)
    turn.parser.finish()
    learned = _unedited(turn.state)
    roles = Roles(list(learned.graph), learned.continuous, uses_others=False)
    with file.blamed():
        reading = read_data(turn.source(file, ".csv"), file_format(options, learned.form), roles)
        notes = [*reading.notes, *unused_notes(reading)]
        data = learned.data.extended(_without_empty_rows(reading.data, notes))
    for name in learned.graph:
        limits.STATES.check(data.columns[name].variable.size)
        before, column = learned.data.columns[name].variable, reading.data.column(name)
        notes += merge_notes(column, column.states_among(before.states))
        added = data.columns[name].variable.states[before.size :]
        if added:
            notes.append(f"{name} has {counted(len(added), 'new state')}: {listed(added)}.")
    result = _adopt(turn, replace(learned, data=data), [], notes)
    result.notes += _drop_outdated(turn)
    return result


def _unedited(state: State) -> Learned:
    learned = state.learned
    if not learned:
        raise ProbError("nothing has been learned yet", "start with `learn FILE using …`")
    tables = {table.name: table for table in state.network if table.name not in learned.gaussians}
    if tables != learned.network.tables:
        raise ProbError(
            "the tables were edited after learning, and counting again would lose that",
            "`undo` the edits, or `learn` afresh",
        )
    return learned


def _drop_outdated(turn: Turn) -> Iterator[str]:
    """Evidence goes if its variable has changed."""
    before = turn.state.evidence
    evidence = before.within(turn.state.network.names.includes)
    turn.update(evidence=evidence)
    if evidence != before:
        yield f"Retracted {listed(str(event) for event in before if event not in evidence)}, as its variable changed."
