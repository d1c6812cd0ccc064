"""Standing evidence and interventions."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from probtui.core.base.errors import ImpossibleError
from probtui.core.base.words import listed
from probtui.core.document.answers import Item, Listing, said
from probtui.core.inference.possibility import refuse_contradiction, refuse_impossible
from probtui.core.models.temporal import at_every_time
from probtui.core.probability.events import Event, conjuncts, mentioned
from probtui.core.probability.evidence import one_by_one
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Condition, Standing
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.observing import sequences
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import exact, is_constant
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, is_intervention, is_sequence

_MOST_LISTED = 60  # conditions, one by one; of more, a series is named by its times


class Observe(NamedTuple):
    conditions: Sequence[Node]
    runs: Sequence["sequences.RunSyntax"]

    @staticmethod
    def parse(parser: Parser) -> "Observe":
        nodes = parser.events()
        runs = [sequences.RunSyntax.parse(node, parser) for node in nodes if is_sequence(node)]
        return Observe([node for node in nodes if not is_sequence(node)], runs)

    def run(self, context: CommandContext) -> Outcome:
        runs = [run.read(context) for run in self.runs]
        try:
            return _adding(context, _flattened(context.conditions.conditions(self.conditions)), "Observed", runs)
        except ImpossibleError as error:
            for node in filter(_gives_a_chance, self.conditions):
                subject, chance = (part.text for part in node.parts)
                error.hint = f"to give it that probability, type `observe P({subject}) = {chance}`"
            raise


def _gives_a_chance(node: Node) -> bool:
    """As in `green=0.7`, which compares an event with a number."""
    return node.kind == "=" and is_constant(node.parts[1]) and 0 < exact(node.parts[1]) < 1


class Do(NamedTuple):
    settings: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Do":
        nodes = parser.events()
        return Do([part for node in nodes for part in (node.parts[1:] if is_intervention(node) else [node])])

    def run(self, context: CommandContext) -> Outcome:
        interventions = context.conditions.interventions(self.settings)
        Query(interventions=tuple(interventions)).refuse_rivals()
        return _adding(context, list(dict.fromkeys(interventions)), "From now on,")


def _flattened(conditions: Sequence[Condition]) -> list[Condition]:
    return [part for item in conditions for part in (conjuncts([item]) if isinstance(item, Event) else [item])]


def _adding(
    context: CommandContext, added: Sequence[Condition], verb: str, runs: Sequence["sequences.Run"] = ()
) -> Outcome:
    if impossible := context.resolver.outside_support:
        node = next(iter(impossible))
        raise node.error(impossible[node])
    before = evidence = context.state.evidence
    events = [new for new in added if isinstance(new, Event)]
    if runs:
        sequences.refuse_overlap(runs, added)
    refuse_contradiction(events)
    notes = []
    for run in runs:
        evidence, note = run.observed_in(evidence)
        notes += [note, *run.file_notes]
    evidence = evidence.updated(added)
    refuse_impossible(context.state.model, evidence, added)
    if added:
        replaced = dict.fromkeys(old for new in added for old in before.replaced_by(new) if old not in added)
        instead = f", in place of {listed(map(str, replaced))}" if replaced else ""
        notes.append(f"{verb} {listed(map(str, added))}{instead}.")
    names = [variable.name for variable in mentioned(events)]
    hidden = at_every_time(context.state.notebook.hidden, names)
    supposed = [name for name in names if name in hidden]
    if supposed:
        notes.append(f"That is only a supposition, as no data can hold the hidden {listed(supposed)}.")
    file_notes = [note for run in runs for note in run.file_notes]
    return Outcome(said(*notes), context.state._replace(evidence=evidence), file_notes=file_notes)


class Retract(NamedTuple):
    names: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Retract":
        return Retract(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        evidence, gone = context.state.evidence, []
        if self._is_everything(context):
            if not evidence:
                return Outcome(said("There is no evidence to retract."))
            evidence, gone = Standing(), evidence.summary()
        else:
            for node in self.names:
                evidence, dropped = _retracted(context, evidence, node)
                gone += dropped
        return Outcome(said(f"Retracted {listed(gone)}."), context.state._replace(evidence=evidence))

    def _is_everything(self, context: CommandContext) -> bool:
        says_all = [node.text.lower() for node in self.names] == ["all"]
        return not self.names or (says_all and not context.resolver.find_variable(self.names[0]))


def _retracted(context: CommandContext, evidence: Standing, node: Node) -> tuple[Standing, list[str]]:
    """The evidence without what the node names, and the words for that."""
    if span := sequences.named_span(context, node):
        rest, dropped = span.retracted_from(evidence)
    else:
        rest, named = evidence, _conditions_named(context, evidence, node)
        for condition in named:
            rest = rest.without(condition)
        dropped = [str(condition) for condition in named]
    if not dropped:
        standing = listed(evidence.summary())
        raise node.error(f"{node.text} is not observed", f"the evidence is {standing}" if standing else None)
    return rest, dropped


def _conditions_named(context: CommandContext, evidence: Standing, node: Node) -> list[Condition]:
    """A variable stands for all that mentions it, and any other condition for itself."""
    if variable := context.resolver.any_variable(node):
        compound = (each for each in evidence.observed.others if len(each.variables) > 1 and variable in each.variables)
        return [*evidence.about(variable), *compound]
    if is_intervention(node):
        variables = [named.variable for named in context.conditions.interventions(node.parts[1:], bare=True)]
        return [standing for standing in evidence.interventions if standing.variable in variables]
    named: list[Condition] = []
    for condition in context.conditions.conditions([node]):
        if isinstance(condition, Event):
            named += evidence.observed.equivalent_to(condition)
        elif condition in evidence.about(condition.variable) or condition in evidence.soft:
            named.append(condition)
    return named


class ShowEvidence(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "ShowEvidence":
        return ShowEvidence()

    def run(self, context: CommandContext) -> Outcome:
        evidence = context.state.evidence
        if not evidence:
            return Outcome(said("Nothing is observed."))
        if evidence.soft or not evidence.observed:
            each = chain(evidence.interventions, evidence.observed, one_by_one(evidence.soft))
            texts = map(str, each) if len(evidence) <= _MOST_LISTED else evidence.summary()
            rows = [Item((text,)) for text in texts]
            kinds = "Measurements, soft evidence" if context.state.model.names.has_continuous else "Soft evidence"
            notes = [f"{kinds} and interventions have no probability of their own."]
            return Outcome(Listing(title="evidence", columns=["condition"], rows=rows, notes=notes))
        return Outcome(Using().ask(context, context.evidence_query()))
