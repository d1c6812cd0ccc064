"""Standing evidence."""

from collections.abc import Sequence

from probtui.core.base.words import listed
from probtui.core.inference.guards import impossible, is_possible, is_possible_alone, stays_possible
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event, conjuncts, mentioned
from probtui.core.probability.observations import Observations
from probtui.core.probability.query import Conditional
from probtui.sessions import timeline
from probtui.sessions.commands import methods, queries, sequences
from probtui.sessions.language.resolver import is_sequence
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def observe(turn: Turn) -> Result:
    nodes = turn.parser.events()
    runs = [sequences.read_run(turn, node) for node in nodes if is_sequence(node)]
    events = conjuncts(turn.resolver.evidence(node for node in nodes if not is_sequence(node)))
    turn.parser.finish()
    sequences.refuse_overlap(runs, events)
    before = evidence = turn.state.evidence
    notes = []
    for run in runs:
        evidence, note = run.observed_in(evidence)
        notes.append(note)
    replaced = [old for event in events for old in before.replaced_by(event) if old not in events]
    _refuse_contradiction(events)
    for event in events:
        evidence = evidence.with_event(event)
    if turn.state.learned and turn.state.learned.continuous:  # a new measurement is a variable of its own
        replaced += [old for old in before if not all(map(turn.network.names.includes, old.variables))]
        evidence = evidence.within(turn.network.names.includes)
    _adopt(turn, evidence, events)
    if events:
        instead = f", in place of {listed(map(str, dict.fromkeys(replaced)))}" if replaced else ""
        notes.append(f"Observed {listed(map(str, events))}{instead}.")
    return Result(notes=notes)


def _refuse_contradiction(events: Sequence[Event]) -> None:
    """A later line replaces an earlier one, but within one line all has to hold."""
    so_far = Observations()
    for event in events:
        for earlier in so_far.replaced_by(event):
            if not is_possible_alone([earlier, event]):
                raise impossible(BayesNet.of_blanks(event.variables), [earlier, event])
        so_far = so_far.with_event(event)


def _adopt(turn: Turn, evidence: Observations, news: Sequence[Event]) -> None:
    template = turn.state.template
    if template:
        network = timeline.covering(template, evidence)
        sequences.refuse_impossible(template, network, evidence)
    else:
        network = turn.network
        if turn.state.facts:
            methods.Using().answer(turn, Conditional((), tuple(evidence)))
        elif not (stays_possible(network, evidence, news[0]) if len(news) == 1 else is_possible(network, evidence)):
            raise impossible(network, evidence)
    turn.update(evidence=evidence, network=network)


def retract(turn: Turn) -> Result:
    state, parser = turn.state, turn.parser
    evidence, gone = state.evidence, []
    if parser.at_end or (not state.network.names.find_variables("all") and parser.accept("all")):
        if not evidence:
            return Result(notes=["There is no evidence to retract."])
        evidence, gone = Observations(), evidence.summary()
    else:
        for node in parser.events():
            evidence, dropped = _retracted(turn, evidence, node)
            gone += dropped
    turn.update(evidence=evidence)
    if state.template:
        turn.update(network=timeline.covering(state.template, evidence))
    elif state.learned and state.learned.continuous:
        still = {variable.name for variable in mentioned(evidence)}
        kept = (table for table in state.network if not table.is_measurement or table.name in still)
        turn.update(network=BayesNet(kept))
    return Result(notes=[f"Retracted {listed(gone)}."])


def _retracted(turn: Turn, evidence: Observations, node: Node) -> tuple[Observations, list[str]]:
    """The evidence without what the node names, and the words for that."""
    if span := sequences.named_span(turn, node):
        rest, dropped = span.retracted_from(evidence)
    else:
        rest, dropped = _without(evidence, _observations_named(turn, evidence, node))
    if not dropped:
        observed = listed(evidence.summary())
        raise node.error(f"{node.text} is not observed", f"the evidence is {observed}" if observed else None)
    return rest, dropped


def _observations_named(turn: Turn, evidence: Observations, node: Node) -> list[Event]:
    """A variable stands for all that mentions it, and an event for itself."""
    variable = turn.resolver.any_variable(node)
    if variable:
        compound = (event for event in evidence.others if len(event.variables) > 1 and variable in event.variables)
        return [*evidence.about(variable), *compound]
    return [found for event in turn.resolver.evidence([node]) for found in evidence.equivalent_to(event)]


def _without(evidence: Observations, events: Sequence[Event]) -> tuple[Observations, list[str]]:
    for event in events:
        evidence = evidence.without_event(event)
    return evidence, [str(event) for event in events]


def show(turn: Turn) -> Result:
    evidence = turn.standing
    if not evidence:
        return Result(notes=["Nothing is observed."])
    return queries.ask(turn, Conditional(evidence), methods.Using())
