"""Independence, by the graph or by the numbers; the Markov blanket; counting parameters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from probtui.core.analysis.fact_independence import settle
from probtui.core.analysis.numerical_independence import product_cases
from probtui.core.base.errors import ProbError, UnsettledError
from probtui.core.base.words import listed, spelled
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.derivation.board import Board
from probtui.core.derivation.structure.blanket import blanket_listing
from probtui.core.derivation.structure.independence import by_graph, statement
from probtui.core.derivation.structure.parameter_count import counted_parameters
from probtui.core.derivation.structure.potential_count import counted_potentials
from probtui.core.derivation.structure.product_test import by_numbers
from probtui.core.document.answers import Verdict
from probtui.core.methods.asking import ask
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.fact_statements import Independent
from probtui.core.models.facts import Facts
from probtui.core.models.joint import JointPart
from probtui.core.models.markov_net import MarkovNet
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Conditional, Term
from probtui.core.probability.draws import OfDraws
from probtui.core.probability.events import And, Event, separate
from probtui.core.probability.evidence import Evidence, Intervention
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.conditions import without_repeats
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Independence(NamedTuple):
    left: Sequence[Node]
    right: Sequence[Node]
    given: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Independence":
        (left, right, *others), given = parser.independence()
        if others:
            raise others[0][0].error("a question of independence has two sides", "as in A ⊥ B, C")
        return Independence(left, right, given)

    def run(self, context: CommandContext) -> Outcome:
        reader, model = GraphReader(context), context.state.model
        left, right, typed = reader.terms(self.left), reader.terms(self.right), reader.conditions(self.given)
        context.queries.append(typed)
        given = typed.under(context.state.evidence)
        whole = given._replace(targets=(*left, *right))
        network = model.graph_for(whole) if isinstance(model, InfluenceDiagram) else graph_of(model, whole.horizon())
        _, compound = separate(given.observed)
        has_events = compound or any(isinstance(term, Event) for term in (*left, *right, *typed.evidence))
        if not has_events and not isinstance(model, Facts):  # the graph speaks only of whole variables
            first, second = Conditional(left).targets, Conditional(right).targets
            _refuse_repeats((*first, *second), given)
            if not rests_on_a_joint_table(network, whole):
                return Outcome(_in_graph(network, first, second, given))
            # As in the graph, standing evidence on a variable that is asked about does not count.
            sides = {*first, *second}
            given = given._replace(observed=given.observed.without(lambda event: not sides.isdisjoint(event.variables)))
        _refuse_densities(Conditional((*left, *right)).targets)
        if isinstance(model, InfluenceDiagram):
            network = model.factorised_for(whole)
        source = model if isinstance(model, Facts | MarkovNet) else network
        try:
            cases = product_cases(left, right, given, lambda query: ask(source, query, context.mode).rows)
        except UnsettledError:
            assert isinstance(model, Facts)
            return Outcome(_from_facts(model, left, right, given))
        return Outcome(by_numbers(Board(network, context.mode), left, right, given, cases))


def _refuse_densities(variables: Iterable[Variable]) -> None:
    for variable in variables:
        if variable.is_continuous:
            raise ProbError(
                f"with an event, ⊥ compares probabilities, and {variable.name} has only a density",
                f"name only variables, to ask the graph, or give an interval such as {spelled(variable.name)} > 0",
            )


def graph_of(model: Model, variables: Iterable[Variable]) -> BayesNet:
    """For a question about paths, which need have no direction."""
    return model.skeleton if isinstance(model, MarkovNet) else network_of(model, variables)


def _from_facts(facts: Facts, left: tuple[Term, ...], right: tuple[Term, ...], given: Query) -> Verdict:
    """For facts that leave some of the numbers open."""
    sides = (_as_one_side(left), _as_one_side(right))
    holds = settle(facts, Independent(sides, given.hard_part.as_propositions().right))
    note = "Independent: that follows from the facts." if holds else "Not independent: that would contradict the facts."
    return Verdict(title=given.titled(statement(left, right)), holds=holds, notes=[note])


def _as_one_side(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """In a question, the events on one side are one event."""
    side = Conditional(terms).as_propositions()
    return (*side.targets, And(side.events)) if side.events else side.targets


def rests_on_a_joint_table(network: BayesNet, query: Query) -> bool:
    """Then the graph has arrows that nobody typed, and only the numbers can tell."""
    tables = network.factors(query.horizon())
    return any(isinstance(table, JointPart | OfDraws) and table.parents for table in tables)


def _refuse_repeats(sides: Sequence[Variable], given: Query) -> None:
    for variable in sides:
        if (*sides, *given.own_part.contexts).count(variable) > 1:
            raise ProbError(f"{variable.name} is named twice", "the two sides and the conditions must differ")


def _in_graph(network: BayesNet, left: Sequence[Variable], right: Sequence[Variable], given: Query) -> Verdict:
    """Standing evidence counts as observed, unless its variable is the one asked about."""
    sides, named = (*left, *right), given.own_part.contexts
    standing, _ = separate(given.observed)
    observed = dict.fromkeys((*named, *(variable for variable in standing if variable not in sides)))
    return by_graph(network, left, right, list(observed), given.soft, given.interventions)


class GraphReader:
    """Reads names in a question about the graph, where `rain` is a variable and not the event that it is true.

    That goes for a name spelled exactly, and for any spelling if the model has no numbers.
    """

    def __init__(self, context: CommandContext) -> None:
        self.context = context
        model = context.state.model
        tables = model.potentials if isinstance(model, MarkovNet) else context.state.network
        self.is_bare_graph = not isinstance(model, Facts) and all(table.is_blank for table in tables)

    def terms(self, nodes: Sequence[Node]) -> tuple[Term, ...]:
        terms: list[Term] = []
        for node in _list_items(nodes):
            variable = self._variable(node)
            terms += [variable] if variable else self.context.resolver.terms([node])
        return tuple(terms)

    def conditions(self, nodes: Sequence[Node]) -> Query:
        evidence: list[Variable | Evidence] = []
        interventions: list[Intervention] = []
        for node in _list_items(nodes):
            variable = self._variable(node)
            part = Query((), (variable,)) if variable else self.context.conditions.given([node], bare=True)
            evidence += part.evidence
            interventions += part.interventions
        return Query((), without_repeats(evidence), tuple(dict.fromkeys(interventions)))

    def _variable(self, node: Node) -> Variable | None:
        variable = self.context.resolver.find_variable(node)
        return variable if variable and (self.is_bare_graph or variable.name == node.text) else None


def _list_items(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from items(node)


class Blanket(NamedTuple):
    variable: Node

    @staticmethod
    def parse(parser: Parser) -> "Blanket":
        return Blanket(parser.event())

    def run(self, context: CommandContext) -> Outcome:
        variable, model = context.resolver.variable(self.variable), context.state.model
        network = graph_of(model, context.state.evidence.horizon())
        if isinstance(model, TemporalModel):
            time = model.time_of(variable)
            if time is not None:
                network = model.unrolled(time + 1)  # its children are a step later
        return Outcome(blanket_listing(network, variable.name, context.given()))


class Parameters(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Parameters":
        return Parameters()

    def run(self, context: CommandContext) -> Outcome:
        model = context.required_model()
        if isinstance(model, MarkovNet):
            return Outcome(counted_potentials(model))
        standing = listed(map(str, context.state.evidence.interventions))
        notes = [f"These are the model's own numbers, without {standing}."] if standing else []
        return Outcome(counted_parameters(context.network, notes))
