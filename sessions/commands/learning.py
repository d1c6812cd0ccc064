"""`learn` and `update`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from probtui.core import limits
from probtui.core.derivation.figures import Box, Drawing, Grid
from probtui.core.derivation.step import Detail, Step
from probtui.core.errors import ProbError
from probtui.core.graph import Graph
from probtui.core.learning.counting import CountedTable
from probtui.core.learning.data import Column, Data, read_data
from probtui.core.learning.model import Learned
from probtui.core.learning.structure import Move, hill_climb, spanning_tree
from probtui.core.names import folded
from probtui.core.variable import BOOLEAN
from probtui.core.words import counted, listed, printable, spelled
from probtui.sessions.commands.methods import named_method
from probtui.sessions.commands.table import BY_WORD
from probtui.sessions.language.constants import constant, items, whole
from probtui.sessions.language.parser import Node
from probtui.sessions.pictures import WHOLE_DIAGRAM, table_grid, table_title
from probtui.sessions.result import Result
from probtui.sessions.turn import Turn

METHODS = BY_WORD["learn"].methods
_CLASSIFIERS = ("naive", "tan", "aode")
_OPTIONS = ("smoothing", "class", "ignore", "continuous", "missing", "parents")


def learn(turn: Turn) -> Result:
    parser = turn.parser
    file = parser.path(stops=["using"])
    options, method = parser.options(_OPTIONS), "counts"
    if parser.accept("using"):
        method = named_method(parser, METHODS)
    options |= parser.options(_OPTIONS)
    parser.finish()
    for name in options.keys() & {"class", "continuous"} if method not in _CLASSIFIERS else ():
        raise options[name].error(f"{name}= is for the classifiers: naive, tan and aode")
    smoothing = constant(options["smoothing"]) if "smoothing" in options else Fraction(1)
    if smoothing < 0:
        raise options["smoothing"].error("smoothing cannot be negative")
    missing = tuple(node.text for node in items(options["missing"])) if "missing" in options else ()
    with file.blamed():
        data = read_data(path := turn.source(file, ".csv"), missing)
    ignored, continuous = _columns(data, options, "ignore"), _columns(data, options, "continuous")
    label = next(iter(_columns(data, options, "class")), None)
    names = [name for name in data.columns if name not in (*ignored, *continuous)]
    if method == "counts":
        data, names = _for_arrows(turn, data), list(turn.network.tables)
    elif method in _CLASSIFIERS:
        label = label or "".join(names[-1:])
    if (label is not None and label not in names) or len(names) < 1 + (method in ("tan", "aode")):
        raise ProbError(
            "the class cannot be ignored or continuous"
            if label and label not in names
            else "too few columns are left to learn from"
        )
    for name in names:
        limits.STATES.check(
            data.columns[name].variable.size,
            f"{name} looks like an identifier or a measurement: add ignore=[{spelled(name)}]",
        )
    graph, steps = _structure(turn, data, method, names, label, options)
    kept = Data([data.columns[name] for name in (*names, *continuous)])
    learned = Learned(kept, method, graph, smoothing, label, tuple(continuous), missing)
    turn.state = turn.state.cleared()._replace(title=printable(path.stem))
    return _adopt(turn, learned, steps, [note for name in names if (note := _suspicion(data.columns[name], data.rows))])


def _columns(data: Data, options: Mapping[str, Node], key: str) -> list[str]:
    names = []
    for node in items(options[key]) if key in options else ():
        with node.blamed():
            names.append(data.column(node.text).name)
    return names


def _for_arrows(turn: Turn, data: Data) -> Data:
    """The columns under the model's names. Declared states are kept if they cover the data."""
    if not turn.network or turn.state.template or turn.state.facts:
        raise ProbError("counting needs the arrows first", "type them, as in `A -> B`, or learn them: … using chow-liu")
    columns = []
    for variable in turn.network.variables:
        column = data.column(variable.name)
        covered = set(map(folded, column.variable.states)) <= set(map(folded, variable.states))
        columns.append(
            column.recoded(
                variable
                if covered and (variable.states != BOOLEAN or column.variable.is_boolean)
                else column.variable._replace(name=variable.name)
            )
        )
    return Data(columns)


def _structure(
    turn: Turn, data: Data, method: str, names: Sequence[str], label: str | None, options: Mapping[str, Node]
) -> tuple[Graph, list[Step]]:
    given = [label] if label else []
    features = [name for name in names if name != label]
    graph: Graph = dict.fromkeys(features, ())
    steps = []
    if method == "counts":
        return turn.network.graph, []
    if method == "hill-climb":
        first, moves = hill_climb(data, names, whole(options["parents"], "parents", 1) if "parents" in options else 4)
        said = f"BIC is the log-likelihood less ln(N)/2 for each parameter. With no arrows it is {first:,.2f}."
        steps = [
            Step("Start", [said], picture=_drawing(graph)),
            *_moves(moves, "BIC", ",.2f"),
            Step("Stop", ["No one change raises it."], picture=_drawing(moves[-1].graph if moves else graph)),
        ]
        graph = moves[-1].graph if moves else graph
    elif method in ("tan", "chow-liu"):
        weights, moves = spanning_tree(data, features, given)
        rows = [(*pair, f"{weight:.4f}") for pair, weight in sorted(weights.items(), key=lambda item: -item[1])]
        said = (
            f"The mutual information of each pair{f', given {label}' * bool(label)}. "
            "The tree grows by the heaviest pair that reaches a new variable."
        )
        steps = [
            Step("Weights", [said, Grid(["", "", "bits"], rows[:30], max(len(rows) - 30, 0))], picture=_drawing(graph)),
            *_moves(moves, "The tree's weight", ".4f"),
        ]
        graph = moves[-1].graph if moves else graph
    return {**dict.fromkeys(given, ()), **{name: (*given, *parents) for name, parents in graph.items()}}, steps


def _drawing(graph: Graph, edge: Sequence[str] = ()) -> Drawing | None:
    names = (
        list(graph)
        if len(graph) <= WHOLE_DIAGRAM
        else list(dict.fromkeys([*edge, *(parent for name in edge for parent in graph[name])]))
    )
    return Drawing(
        {name: Box(name) for name in names},
        {n: [p for p in graph[n] if p in names] for n in names},
        True,
        edge,
        [(edge[0], edge[1])] if edge else (),
    )


def _moves(moves: Sequence[Move], score: str, style: str) -> Iterator[Step]:
    for kind, parent, child, gain, after, graph in moves:
        said = f"{parent} → {child}. {score} rises by {gain:{style}} to {after:{style}}."
        yield Step(
            kind.capitalize(),
            [said],
            variables=[parent, child],
            edges=[(parent, child)],
            picture=_drawing(graph, [parent, child]),
        )


def _suspicion(column: Column, rows: int) -> str | None:
    size, name = column.variable.size, spelled(column.name)
    if column.is_numeric and size > 6 and (any("." in state for state in column.variable.states) or 10 < size < rows):
        return (
            f"{column.name} looks like a measurement, but each value was taken as a state. "
            f"Consider continuous=[{name}] or ignore=[{name}]."
        )
    if size > 6 and size >= 0.9 * rows:
        return (
            f"{column.name} looks like an identifier, since nearly every row has its own value. "
            f"Consider ignore=[{name}]."
        )
    return None


def _adopt(turn: Turn, learned: Learned, steps: Sequence[Step], notes: Sequence[str]) -> Result:
    network = learned.network
    turn.update(
        network=network,
        learned=learned,
        evidence=turn.state.evidence.within(network.names.includes),
    )

    def tables() -> Iterator[Step]:
        for name, (_, label, means, variances) in learned.gaussians.items():
            yield Step(
                name,
                [Grid([label.name, "mean", "variance"], list(zip(label.states, means.tolist(), variances.tolist())))],
            )
        yield from (
            Step(table.name, [table_title(table), table_grid(table, working=True)], variables=table.scope)
            for table in network
            if isinstance(table, CountedTable)
        )

    how = f"plus {learned.smoothing}, " * bool(learned.smoothing)
    counting = Step("Counts", [f"Each cell is its count, {how}over its row's total."], tables, Detail.FULL)
    arrows, kind = sum(len(table.parents) for table in network), f" to classify {learned.label}" * bool(learned.label)
    said = (
        f"Learned {counted(len(network) + len(learned.gaussians), 'variable')} and "
        f"{counted(arrows, 'arrow')} from {counted(learned.data.rows, 'row')}{kind}."
    )
    gaps = [table.name for table in network if table.cells.holes is not None]
    lacking = [f"The data lacks some combinations of the parents of {listed(gaps)}. Those rows stay missing."] * bool(
        gaps
    )
    return Result(f"learn using {learned.method}", notes=[said, *lacking, *notes], derive=lambda: [*steps, counting])


def update(turn: Turn) -> Result:
    file, learned = turn.parser.path(), turn.state.learned
    turn.parser.finish()
    if not learned:
        raise ProbError("nothing has been learned yet", "start with `learn FILE using …`")
    if any(
        table.name not in learned.gaussians and learned.network.tables.get(table.name) is not table
        for table in turn.state.network
    ):
        raise ProbError(
            "the tables were edited after learning, and counting again would lose that",
            "`undo` the edits, or `learn` afresh",
        )
    with file.blamed():
        data = learned.data.extended(read_data(turn.source(file, ".csv"), learned.missing))
    for name in learned.graph:
        limits.STATES.check(data.columns[name].variable.size)
    before = turn.state.evidence
    result = _adopt(turn, replace(learned, data=data), [], [])
    result.notes += [
        f"Retracted {listed(str(e) for e in before if e not in turn.state.evidence)}, whose variable has changed."
    ] * (before != turn.state.evidence)
    return result
