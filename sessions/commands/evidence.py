"""Standing evidence."""

from collections.abc import Sequence

from probtui.core.events import Event, as_membership, conjuncts, mentioned
from probtui.core.inference.guards import impossible, is_possible, stays_possible
from probtui.core.names import matching
from probtui.core.network import Network
from probtui.core.query import Query
from probtui.core.words import listed
from probtui.sessions.commands import methods, queries
from probtui.sessions.language.meaning import is_sequence
from probtui.sessions.language.parser import Node
from probtui.sessions.result import Result
from probtui.sessions.turn import Turn


def observe(turn: Turn) -> Result:
    nodes = turn.parser.events()
    if any(map(is_sequence, nodes)):
        from probtui.sessions.commands.sequences import observe_sequence

        notes = [note for node in nodes if is_sequence(node) for note in observe_sequence(turn, node).notes]
        if rest := [node for node in nodes if not is_sequence(node)]:
            add_evidence(turn, turn.meaning.events(rest))
        return Result(notes=notes)
    events = turn.meaning.events(nodes)
    turn.parser.finish()
    before = turn.state.evidence
    add_evidence(turn, events)
    replaced = (
        []
        if len(turn.state.evidence) == len(before) + len(events)
        else [str(e) for e in before if e not in turn.state.evidence]
    )
    return Result(notes=[f"Observed {listed(map(str, events))}{', in place of ' * bool(replaced)}{listed(replaced)}."])


def add_evidence(turn: Turn, events: Sequence[Event]) -> None:
    """A state replaces what was known of its variable. A set of states narrows it, if they have any in common."""
    events = conjuncts(events)
    news = {membership.variable.name: membership for event in events if (membership := as_membership(event))}

    def is_replaced(old: Event) -> bool:
        new, known = news[old.variables[0].name], as_membership(old)
        return known is not None and (
            len(new.states) == 1 or set(new.states).isdisjoint(known.states) or set(new.states) <= set(known.states)
        )

    standing = turn.state.evidence
    gone = {old for old in standing if old.variables[0].name in news and is_replaced(old)}
    kept = [old for old in standing if old not in gone] if gone else standing
    evidence = (*kept, *(event for event in events if len(event.variables) == 1 or event not in kept))
    if gone:  # a changed observation keeps its place
        place = {old.variables[0].name: at for at, old in reversed(list(enumerate(standing)))}
        evidence = tuple(sorted(evidence, key=lambda event: place.get(event.variables[0].name, len(standing))))
    network = turn.network
    if turn.state.facts:
        methods.Using().answer(turn, Query((), evidence))
    elif not (stays_possible(network, kept, events[0]) if len(events) == 1 else is_possible(network, evidence)):
        raise impossible(network, evidence)
    turn.update(evidence=evidence, network=turn.state.template.covering(evidence) if turn.state.template else network)


def retract(turn: Turn) -> Result:
    state, parser = turn.state, turn.parser
    everything = parser.at_end or (not state.network.names.find_variables("all") and parser.accept("all"))
    dropped, sequences = (list(state.evidence), list(state.series)) if everything else ([], [])
    for node in [] if everything else parser.events():
        events, names = _observations(turn, node)
        if not events and not names:
            observed = listed(variable.name for variable in mentioned(state.evidence))
            raise node.error(f"{node.text} is not observed", f"the evidence is on {observed}" if observed else None)
        dropped, sequences = dropped + events, sequences + names
    if not dropped and not sequences:
        return Result(notes=["There is no evidence to retract."])
    gone = dict.fromkeys(dropped)
    evidence = tuple(event for event in state.evidence if event not in gone)
    turn.update(evidence=evidence, series={name: seen for name, seen in state.series.items() if name not in sequences})
    if state.template:
        turn.update(network=state.template.covering(evidence))
    elif state.learned and state.learned.continuous:
        still = {variable.name for variable in mentioned(evidence)}
        turn.update(
            network=Network(table for table in state.network if not table.is_measurement or table.name in still)
        )
    return Result(notes=[f"Retracted {listed([*map(str, gone), *sequences])}."])


def _observations(turn: Turn, node: Node) -> tuple[list[Event], list[str]]:
    """The standing events and the long sequences that a name refers to. `Umbrella` means it at every time."""
    standing, steps = turn.state.evidence, list(turn.state.template.steps if turn.state.template else ())
    if found := matching(node.text.partition("[")[0] if is_sequence(node) else node.text, steps):
        name = steps[found[0]]
        return [e for e in standing if any(v.name.startswith(f"{name}[") for v in e.variables)], [name] * (
            name in turn.state.series
        )
    term = turn.meaning.term(node)
    variables = set(term.variables if isinstance(term, Event) else (term,))
    return [
        event for event in standing if (event == term if term in standing else variables & set(event.variables))
    ], []


def show(turn: Turn) -> Result:
    evidence = turn.standing
    if not evidence:
        return Result(notes=["Nothing is observed."])
    return queries.ask(turn, Query(evidence), methods.Using())
