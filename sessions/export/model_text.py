"""A model as the lines that would type it."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np

from probtui.core.analysis.restating import Restatement, restated
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, is_formula, is_rational, terminating_text, typed_text
from probtui.core.base.words import quoted, spelled
from probtui.core.document.decision_figures import payoff_text
from probtui.core.learning.model import Learned
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.facts import Facts
from probtui.core.models.heredity import Family, trait
from probtui.core.models.joint import JointPart
from probtui.core.models.markov_net import Edge, MarkovNet
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cells import Index
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Utility
from probtui.core.probability.distributions.table import NamedTable, whole_values
from probtui.core.probability.draws import CountTable, is_later_draw, stated_lines
from probtui.core.probability.events import Event, Is
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import FactorNode, is_forbidden
from probtui.core.probability.observations import UNKNOWN, Observations
from probtui.core.probability.spans import is_open
from probtui.core.probability.stale import up_to_date
from probtui.core.probability.variable import BOOLEAN, NOW, Variable, worlds
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.sized import sized_names
from probtui.sessions.language.utility_formulas import with_formula
from probtui.sessions.state import State
from probtui.sessions.valued import as_typed

_DECLARING_WORDS = {"chance": "var", "decision": "decision"}
_MOST_LISTED_NUMBERS = 6  # more states are declared as a range, if they make one


def model_lines(state: State) -> Iterator[str]:
    yield from parameter_lines(state)
    state = as_typed(state)
    yield from table_lines(state.model, sizes=state.notebook.sizes)
    yield from hidden_lines(state.notebook.hidden)
    yield from loss_lines(state)
    yield from factor_lines(state, state.notebook.factors)
    for event in known_traits(state):
        yield f"observe {event}"


def hidden_lines(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield f"hidden {_safe_name(name)}"


def parameter_lines(state: State) -> Iterator[str]:
    values = state.notebook.values
    for name in state.notebook.parameters:
        yield f"let {name} = {_number(values[name])}" if name in values else f"param {name}"


def table_lines(model: Model, with_formulas: bool = False, sizes: Collection[str] = ()) -> Iterator[str]:
    """A formula is easier to read than its table, but a later variable can make a name in it ambiguous.

    The tables that follow the value of one of the `sizes`, such as the n of binomial(n, p), still do once loaded.
    """
    if isinstance(model, TemporalModel):
        yield from _declarations_in_time(model)
        yield from _tables(model.network, with_formulas, sized_names(model.network, sizes))
    elif isinstance(model, MarkovNet):
        yield from _markov_lines(model, sized_names(model.network, sizes))
    else:
        network = network_of(model)
        sized = sized_names(network, sizes)
        declared = (table for table in network if table.role != "utility" and not _declares_itself(table, sized))
        yield from (_declaration(table.variable, word=_DECLARING_WORDS[table.role]) for table in declared)
        yield from _tables(network, with_formulas, sized)
    if isinstance(model, Facts):
        for fact in model.facts:
            yield f"given {fact.text(_number)}"


def _markov_lines(model: MarkovNet, sized: Collection[str]) -> Iterator[str]:
    yield from map(_declaration, model.variables)
    yield ""
    edges = [table for table in model.network if isinstance(table, Edge)]
    yield from (" -- ".join(_safe_name(end.name) for end in edge.parents) for edge in edges)
    yield from (_node_line(potential, model.network, sized) for potential in model.potentials)
    if not edges and not model.potentials:  # the variables alone would be read as a Bayesian network
        yield f"potential {model.unused_name('phi')}() = 1"


def learning_lines(model: Learned, readers: Iterable[str], parameters: Iterable[str]) -> Iterator[str]:
    """A learned model without its numbers: any arrows that were typed, the lines that read the data, later edits."""
    if model.method.needs_arrows:
        arrows = BayesNet(CPD(table.variable, table.parents) for table in model.estimated)
        for change in reversed(model.renamings):
            arrows = restated(arrows, Restatement.renaming(change.new, change.old))
        yield from table_lines(arrows)
    yield from readers
    yield from map(_renaming, model.renamings)
    yield from parameters
    edited = edited_tables(model)
    yield from (f"forget {_name(table.name)}" for table in edited if table.name in model.estimated)
    yield from (f"delete {_name(table.name)}" for table in model.estimated if table.name not in model.network)
    yield from (_declaration(table.variable) for table in edited if not model.estimated.names.includes(table.variable))
    for table in edited:
        yield from lines_of_table(table, model.network)


def _renaming(change: Restatement) -> str:
    for old, new in zip(change.old.states, change.new.states):
        if old != new:
            return f"rename {quoted(change.old.name)}={quoted(old)} to {quoted(new)}"
    return f"rename {quoted(change.old.name)} to {quoted(change.new.name)}"


def edited_tables(model: Learned) -> list[CPD]:
    return [table for table in model.network if model.estimated.tables.get(table.name) is not table]


def observation_texts(observed: Observations) -> Iterator[str]:
    """Each as `observe` takes it, and a series as one list."""
    yield from map(str, observed.others)
    for variable, series in observed.series.items():
        start = int(np.argmax(series != UNKNOWN))
        states = ("?" if state == UNKNOWN else spelled(variable.states[state]) for state in series[start:].tolist())
        yield f"{spelled(variable.name)}[{start}..] = [{', '.join(states)}]"


def known_traits(state: State) -> list[Event]:
    """Who has the trait is part of a family, where other evidence is part of a question."""
    if not isinstance(state.model, Family):
        return []
    traits = {trait(name) for name in state.model.people}
    return [event for event in state.evidence.observed.others if traits.issuperset(event.variables)]


def _declarations_in_time(model: TemporalModel) -> Iterator[str]:
    for table in model.static:
        yield _declaration(table.variable)
    for name, table in model.steps.items():
        yield _declaration(table.variable._replace(name=name), NOW)


def _declaration(variable: Variable, index: str = "", word: str = "var") -> str:
    states = "" if variable.states == BOOLEAN else f" in {{{', '.join(map(_name, variable.states))}}}"
    if variable.is_continuous:
        states = " continuous"
    if is_long_range(variable):
        states = f" in {variable.states[0]}..{variable.states[-1]}"
    return f"{word} {_name(variable.name)}{index}{states}"


def is_long_range(variable: Variable) -> bool:
    if variable.size <= _MOST_LISTED_NUMBERS:
        return False
    first = whole_values(variable)[0]
    return first is not None and variable.states == tuple(str(first + step) for step in range(variable.size))


def _declares_itself(table: CPD, sized: Collection[str]) -> bool:
    """Its states are not fixed, so no `var` line may fix them."""
    return is_open(table.variable) or (table.name in sized and table.declares)


def _tables(network: BayesNet, with_formulas: bool, sized: Collection[str]) -> Iterator[str]:
    def order(table: CPD) -> tuple[bool, int]:
        """Counts follow their draws. Where only its table declares a variable, parents go first."""
        needs_order = any(_declares_itself(network[member.name], sized) for member in table.family)
        return isinstance(table, CountTable), network.position[table.name] if needs_order else -1

    for table in sorted(network, key=order):
        if is_open(table.variable) and table.is_blank:
            raise ProbError(f"{table.name} has no distribution, so no line declares it", "give it one, or `delete` it")
        if is_later_draw(table, network.names.hands):
            continue
        if _needs_formula(table, with_formulas or table.name in sized):
            lines = [f"{spelled(table.name)} := {table.formula}"]
        elif isinstance(table, FactorNode):
            lines = [_node_line(table, network, sized)]
        else:
            lines = list(lines_of_table(table, network))
        if lines:
            yield ""
            yield from lines


def _node_line(node: FactorNode, network: BayesNet, sized: Collection[str] = ()) -> str:
    """By its formula, unless a later variable has given that another meaning."""
    head = f"{node.role} {_safe_name(node.name)}" + (f"({_names(node.parents)})" if node.parents else "")
    if node.is_blank:
        return head
    if node.name in sized:
        return f"{head} := {node.formula}"
    if node.formula:
        entries = (entry for term in node.terms for entry in term.values.flat if entry is not None)
        parameters = {symbol.name: symbol for entry in entries if is_formula(entry) for symbol in entry.free_symbols}
        if len(node.terms) > 1 or with_formula(node, node.formula, Resolver(network.names, parameters)).formula:
            return f"{head} := {node.formula}"
    payoffs = (
        payoff_text(entry) if entry is None or is_forbidden(entry) else _number(entry) for entry in node.entries.flat
    )
    return f"{head} = <{', '.join(payoffs)}>" if node.parents else f"{head} = {next(payoffs)}"


def _needs_formula(table: CPD, with_formulas: bool) -> bool:
    """A long sum has no table to write, nor has a function of a variable with no last state."""
    if not table.formula or isinstance(table, CountTable | Utility):
        return False
    return with_formulas or len(table.parts()) > 1 or any(map(is_open, table.family))


def lines_of_table(table: CPD, network: BayesNet) -> Iterator[str]:
    if isinstance(table, JointPart) and is_whole_joint(table, network):
        if not table.parents:  # the first part speaks for them all
            yield from lines_of_joint(table)
        return
    stated = stated_lines(table, network.names.hands)
    if stated:
        yield from stated
    elif isinstance(table, FactorNode):
        yield _node_line(table, network)
    elif isinstance(table, NoisyOr):
        head = f"P({_safe_name(table.name)} | {_names(table.parents)})"
        yield f"{head} = noisy_or({_numbers(table.strengths)}) leak={_number(table.leak)}"
    elif isinstance(table, ContinuousTable):
        yield from table.lines(subject=_subject)
    elif isinstance(table, NamedTable):
        yield from table.lines(is_short=_is_capitalised_word(table.name))
        for index in table.typed:
            yield from _row(table, index)
    else:
        yield from _plain_lines(table)


def _plain_lines(table: CPD) -> Iterator[str]:
    if not table.is_blank:
        for index in worlds(table.parents):
            yield from _row(table, index)
    elif table.parents:
        yield f"{_names(table.parents)} -> {_safe_name(table.name)}"


def is_whole_joint(table: CPD, network: BayesNet) -> bool:
    """Whether it is part of a joint table, of which no part has been replaced since it was typed."""
    return isinstance(table, JointPart) and table.source.is_whole_in(network.tables)


def lines_of_joint(table: JointPart) -> Iterator[str]:
    if table.is_complete:
        yield f"P({_names(table.variables)}) = <{_numbers(table.joint.flat)}>"
        return
    for world, cell in zip(worlds(table.variables), table.source.typed.cells):
        if cell is not None:
            yield f"{table.source.cell_name(world)} = {_number(cell)}"


def _row(table: CPD, index: Index) -> Iterator[str]:
    """As a list if it is complete, and otherwise cell by cell."""
    row, head = table.cells.row(index), table.row_name(index)
    known = {state: cell for state, cell in enumerate(row) if cell is not None}
    if len(known) == len(row):
        yield f"{head} = <{_numbers(known.values())}>"
        return
    conditions = head.removeprefix(f"P({spelled(table.name)}")
    for state, cell in known.items():
        yield f"P({Is.state(table.variable, state)}{conditions} = {_number(cell)}"


def loss_lines(state: State) -> Iterator[str]:
    for action, typed in state.notebook.losses.items():
        loss = up_to_date(typed, state.network.names, f"the loss of {action}")
        if loss.variables:
            yield f"loss {spelled(action)} | {_names(loss.variables)} = <{_numbers(loss.values.flat)}>"
        else:
            yield f"loss {spelled(action)} = {_numbers(loss.values.flat)}"


def factor_lines(state: State, factors: Mapping[str, Factor]) -> Iterator[str]:
    for name, typed in factors.items():
        if typed.variables:
            factor = up_to_date(typed, state.network.names, f"the factor {name}")
            yield f"factor {spelled(name)}({_names(factor.variables)}) = <{_numbers(factor.values.flat)}>"


def _name(name: str) -> str:
    return quoted(name) if "[" in name else spelled(name)


def _safe_name(name: str) -> str:
    """In quotes, unless it is one capitalised word: that can be taken for no command, number or event."""
    return spelled(name) if _is_capitalised_word(name) else quoted(name)


def _subject(name: str) -> str:
    """As `_safe_name`, but a time stays bare."""
    return spelled(name) if name.endswith("]") else _safe_name(name)


def _is_capitalised_word(name: str) -> bool:
    return name.isidentifier() and name[0].isupper()


def _names(variables: Iterable[Variable]) -> str:
    return ", ".join(_safe_name(variable.name) for variable in variables)


def _number(number: Number) -> str:
    decimal = terminating_text(number) if is_rational(number) else None
    return decimal or typed_text(number) or repr(number)


def _numbers(numbers: Iterable[Number]) -> str:
    return ", ".join(map(_number, numbers))
