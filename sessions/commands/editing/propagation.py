"""What follows an edit of a variable: formulas, facts, evidence, scenarios, losses, named factors and pins."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy

import numpy as np

from probtui.core.analysis.restated_evidence import restated_event, restated_standing
from probtui.core.analysis.restating import Restatement
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.base.words import listed, spelled
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.fact_statements import Statement
from probtui.core.models.running_sum import RunningSum
from probtui.core.probability.conditional import Conditional, Term
from probtui.core.probability.cpd import CPD
from probtui.core.probability.draws import CountTable
from probtui.core.probability.events import Event
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import FactorNode
from probtui.core.probability.names import Names
from probtui.core.probability.standing import Standing
from probtui.sessions.commands.editing.lost_rules import lost_rule_notes
from probtui.sessions.language.function_values import Values
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event, respelled
from probtui.sessions.language.utility_formulas import with_formula
from probtui.sessions.state import State


class Respeller:
    """Reads again what was typed under the old names."""

    def __init__(self, old: Names, new: Names, change: Restatement, parameters: Mapping[str, Number]) -> None:
        self._old, self._new, self.change = Resolver(old, parameters), Resolver(new, parameters), change

    def event(self, text: str) -> Event | None:
        with suppress(ProbError):
            return self._new.event(parsed_event(respelled(text, self._old, self.change)))
        return None

    def formula(self, text: str, table: CPD) -> str:
        """In the new names, if it then gives just this table; and otherwise empty."""
        with suppress(ProbError):
            if isinstance(table, CountTable):  # it has renamed its counts itself, and is too large to compare
                return respelled(table.formula, self._old, self.change)
            terms = (self._old.term_in_one_word(node) or node for node in parsed_event(text).descendants())
            has_parameter = any(self._old.is_parameter(part) for term in terms for part in term.descendants())
            text = respelled(text, self._old, self.change)
            if isinstance(table, RunningSum) or has_parameter:  # it cannot be worked out again here
                return text if self._changes_no_value() else ""
            values = Values.of(self._new, parsed_event(text))
            places = values.places_in(table.variable)
            if places and tuple(values.parents) == table.parents and table.cells.holes is None:
                is_same = np.array_equal(values.table(table.variable, places, text).cells.floats, table.cells.floats)
                return text if is_same else ""
        return ""

    def _changes_no_value(self) -> bool:
        """A variable's new name changes none, unless it hides a parameter."""
        old, new = self.change.old, self.change.new
        return old.states == new.states and new.name not in self._new.parameters

    def node(self, formula: str, node: FactorNode) -> FactorNode:
        with suppress(ProbError):
            formula = respelled(formula, self._old, self.change)
        return with_formula(node, formula, self._new)

    def fact(self, fact: Statement) -> Statement:
        def term(old: Term) -> Term:
            new = restated_event(old, self.change, self.event) if isinstance(old, Event) else self.change.variable(old)
            if not new:
                raise ProbError(f"the fact {fact} could not be said under that name")
            return new

        return fact.respelled(lambda query: Conditional(tuple(map(term, query.left)), tuple(map(term, query.right))))


def with_formulas(
    before: BayesNet, after: BayesNet, change: Restatement, parameters: Mapping[str, Number], notes: list[str]
) -> BayesNet:
    """A function keeps its numbers whatever happens, and its formula if that still gives them."""
    respeller = Respeller(before.names, after.names, change, parameters)
    tables: dict[str, CPD] = {}
    for old in before:
        if not any(map(change.touches, old.family)):
            continue
        new = after[change.name(old.name)]
        if old.formula and isinstance(new, FactorNode):
            new = tables[new.name] = respeller.node(old.formula, new)
        elif old.formula:
            new = copy(new)
            new.formula = respeller.formula(old.formula, new)
            tables[new.name] = new
        notes += lost_rule_notes(old, new)
    return after.replacing(tables) if tables else after


def after_restating(state: State, respeller: Respeller, notes: list[str]) -> State:
    """All but the model, under the new name or states."""
    change, notebook = respeller.change, state.notebook

    def followed(standing: Standing) -> Standing:
        return restated_standing(standing, change, respeller.event)

    def factors(named: Mapping[str, Factor], kind: str) -> dict[str, Factor]:
        new = {name: change.factor(factor) for name, factor in named.items()}
        if stale := [name for name, factor in new.items() if not factor]:
            notes.append(f"Type the {kind} {listed(stale)} again, for the new states.")
        return {name: factor or named[name] for name, factor in new.items()}

    notebook = notebook._replace(
        losses=factors(notebook.losses, "loss of"),
        factors=factors(notebook.factors, "factor"),
        pinned=tuple(map(change.name, notebook.pinned)),
        hidden=tuple(map(change.name, notebook.hidden)),
    )
    return _with_conditions(state.with_notebook(notebook), followed, notes, tells_all=not change.is_renaming)


def after_erasing(state: State, names: Names, notes: list[str]) -> State:
    """Without the evidence on what the model, whose names these are, no longer has."""
    return _with_conditions(state, lambda standing: standing.within(names.includes), notes)


def after_deleting(state: State, names: Names, notes: list[str]) -> State:
    """Nor the losses, the factors and the pins."""
    notebook = state.notebook

    def kept(named: Mapping[str, Factor], kind: str) -> dict[str, Factor]:
        gone = [
            name for name, factor in named.items() if not all(names.find_variables(v.name) for v in factor.variables)
        ]
        if gone:
            notes.append(f"Dropped the {kind} {listed(map(spelled, gone))}, which depended on it.")
        return {name: factor for name, factor in named.items() if name not in gone}

    notebook = notebook._replace(
        losses=kept(notebook.losses, "loss of"),
        factors=kept(notebook.factors, "factor"),
        pinned=tuple(name for name in notebook.pinned if names.find_variables(name)),
        hidden=tuple(filter(names.has_variable, notebook.hidden)),
    )
    return after_erasing(state.with_notebook(notebook), names, notes)


def _with_conditions(
    state: State, followed: Callable[[Standing], Standing], notes: list[str], tells_all: bool = True
) -> State:
    """The standing evidence and each scenario. A mere change of name needs no note, unless something is lost."""
    evidence = followed(state.evidence)
    scenarios = {name: followed(standing) for name, standing in state.notebook.scenarios.items()}
    pairs = {"": (state.evidence, evidence)}
    pairs |= {f" in the scenario {name}": (state.notebook.scenarios[name], new) for name, new in scenarios.items()}
    for place, (old, new) in pairs.items():
        if tells_all or len(new) < len(old):
            notes.extend(_changes(old, new, place))
    return state._replace(evidence=evidence, notebook=state.notebook._replace(scenarios=scenarios))


def _changes(old: Standing, new: Standing, place: str) -> Iterator[str]:
    before, after = dict.fromkeys(old.summary()), dict.fromkeys(new.summary())
    lost = [text for text in before if text not in after]
    gained = [text for text in after if text not in before]
    if gained:
        yield f"The evidence{place} now has {listed(gained)}, in place of {listed(lost)}."
    elif lost:
        yield f"Retracted {listed(lost)}{place}."
