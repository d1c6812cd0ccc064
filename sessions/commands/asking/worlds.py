"""`worlds`: the possible worlds, with an event marked and what the evidence rules out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from probtui.core.analysis.marginal_network import marginal_network
from probtui.core.analysis.possible_worlds import network_space
from probtui.core.base.number_types import Mode
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Message
from probtui.core.document.figures import Grid
from probtui.core.document.step import Claim
from probtui.core.inference.grounding import grounding
from probtui.core.methods.asking import ask
from probtui.core.models.bayes_net import drawn_network
from probtui.core.models.facts import Facts
from probtui.core.models.model import Model
from probtui.core.probability.query import Query
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.views.worlds import LEGEND, fact_worlds, world_grid


class Worlds(NamedTuple):
    events: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Worlds":
        events = parser.subjects(())
        if len(events) == 1 and events[0].kind == "probability":
            left, right = events[0].parts
            return Worlds(left.parts, right.parts)
        return Worlds(events, parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        model = context.required_model()
        events = context.resolver.events(self.events)
        query = context.given(self.evidence)._replace(targets=events)
        answer: Answer = ask(model, query, context.mode) if events else Message()
        figures = [_grid(model, query, context.mode), *_captions(query)]
        return Outcome(replace(answer, figures=figures))


def _grid(model: Model, query: Query, mode: Mode) -> Grid:
    if isinstance(model, Facts):
        model.require_events_alone(query)
        return fact_worlds(model.network, model, query.hard_part.events, query.hard_part.evidence)
    if not model.is_directed and not query.interventions:
        model = marginal_network(model.factorised(()), model.variables)
    with grounding(model, query, mode) as grounded:
        return world_grid(drawn_network(grounded.original), network_space(grounded))


def _captions(query: Query) -> list[Claim]:
    captions: list[Claim] = []
    if query.interventions:
        captions.append(f"These are the worlds under {listed(map(str, query.interventions))}.")
    if query.soft:
        captions.append(f"The worlds are weighed by {listed(map(str, query.soft))}, and scaled to sum to 1.")
    if query.targets or query.evidence or query.observed:
        captions.append(LEGEND)
    return captions
