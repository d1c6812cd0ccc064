"""Why an answer moved, what to observe next, and the possible worlds."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from probtui.core.analysis.independence import Separation
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, minus
from probtui.core.base.numbers import Array, close, is_formula
from probtui.core.derivation.board import Board
from probtui.core.document.step import Detail, Step
from probtui.core.document.values import single_value
from probtui.core.inference.posteriors import posteriors
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional, Row, written
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.events import Event, Is, mentioned, separate
from probtui.sessions.commands import methods, queries
from probtui.sessions.turn import Turn
from probtui.sessions.views import worlds
from probtui.sessions.views.result import Result

_STAGES = 40


def explain(turn: Turn) -> Result:
    node = turn.parser.arithmetic()
    turn.parser.finish()
    query = queries.understood(turn, node) if node.is_query else None
    if not query or not query.evidence or query.contexts:
        raise node.error("explain needs a query with evidence", "as in explain P(heavy | delayed, yes)")
    network, evidence, board = turn.numeric_network(), query.evidence, Board(turn.network, turn.mode)
    counts = sorted({*range(min(len(evidence), _STAGES)), len(evidence)})
    stages = [Conditional(query.left, evidence[:count]) for count in counts]
    answers = [answer(network, stage, turn.mode) for stage in stages]
    steps, notes = [], []
    for at, (stage, rows) in enumerate(zip(stages, answers)):
        shown = "; ".join(
            f"{', '.join(key)} {single_value(value, turn.state.settings.digits)}".strip() for key, value in rows[:8]
        )
        kind, reason, path = "prior", "Before anything is observed.", list[str]()
        if at:
            kind, reason, path = _pattern(
                network, query, stages[at - 1].evidence, evidence[counts[at - 1] : counts[at]]
            )
            reason += _movement(kind, [rows[0] for rows in answers[: at + 1]], single=not query.targets)
        expand = partial(methods.derivation, board, stage, rows)
        steps.append(
            Step(
                kind.capitalize(),
                [f"{stage} {shown}", reason],
                expand,
                Detail.ALL,
                path,
                edges=list(pairwise(path)),
            )
        )
        notes.append(f"{kind}: {stage} {shown}. {reason}")
    columns = [variable.name for variable in query.targets]
    return Result(str(query), columns, answers[-1], derive=lambda: steps, least=Detail.BRIEF, extra={"notes": notes})


def _pattern(
    network: BayesNet, query: Conditional, known: Sequence[Event], news: Sequence[Event]
) -> tuple[str, str, list[str]]:
    """The kind of reasoning, from the shape of the open path by which the news arrives."""
    settled, _ = separate(known)
    separation = Separation(network, [variable.name for variable in settled])
    path = separation.active_path(
        [variable.name for variable in mentioned(news)], {variable.name for variable in query.asked}
    )
    if not path:
        return "irrelevant", f"No open path leads from {written(news)}.", []
    triples, way = separation.triples(path), separation.written(path)
    if len(path) == 1:
        return "direct", f"{written(news)} speaks of {path[0]} itself.", path
    if collider := next((at for at, triple in enumerate(triples, 1) if triple.kind == "collider"), None):
        return "intercausal", f"Between causes of one effect, {path[collider]}: {way}.", path
    if any(triple.kind == "fork" for triple in triples):
        return "evidential, then causal", f"Up to a common cause and down again: {way}.", path
    if path[0] in network.parents(path[1]):
        return "causal", f"From cause to effect: {way}.", path
    return "evidential", f"From effect to cause: {way}.", path


def _movement(kind: str, history: Sequence[Row], single: bool) -> str:
    prior, before, after = history[0].value, history[-2].value, history[-1].value
    if close(before, after):
        return " It does not move."
    if any(map(is_formula, (prior, before, after))):
        return ""
    undone = kind == "intercausal" and (after > before) != (before > prior) and not close(before, prior)
    subject = "It" if single else ", ".join(history[-1].key)
    return f" {subject} {'rises' if after > before else 'falls'}{': explaining away' * undone}."


def inform(turn: Turn) -> Result:
    target = turn.resolver.variable(turn.parser.event())
    evidence, network = turn.evidence(), turn.numeric_network()
    turn.parser.finish()
    observed, _ = separate(evidence)
    if target in observed:
        raise ProbError(f"{target.name} is observed, so there is nothing left to learn about it")
    refuse_parameters(network, "mutual information")
    now = posteriors(network, evidence, "float")
    cases = [
        (chance, posteriors(network, (*evidence, Is.state(target, state)), "float"))
        for state, chance in enumerate(now[target.name])
        if chance
    ]
    gains = {
        variable.name: _entropy(now[variable.name])
        - sum(chance * _entropy(case[variable.name]) for chance, case in cases)
        for variable in network.variables
        if variable != target and variable not in observed
    }
    rows = sorted(
        (Row((name,), gain if gain > 1e-13 else 0.0) for name, gain in gains.items()),
        key=lambda row: -round(row.value, 12),
    )
    doubt = _entropy(now[target.name])

    def derive() -> list[Step]:
        def line(name: str, gain: float) -> Step:
            difference = minus(Term("H", (target.name,)), Term("H", (target.name,), (name,)))
            return Step(name, [equation(difference, minus(doubt, doubt - gain), gain)], variables=[name, target.name])

        return [
            Step(
                "Entropy", ["The doubt that is left, in bits: −Σ p log2 p.", equation(Term("H", (target.name,)), doubt)]
            ),
            Step(
                "Information",
                ["What each observation would remove of it, on average:"],
                lambda: (line(key[0], gain) for key, gain in rows),
                Detail.BRIEF,
            ),
        ]

    title = f"inform {written([target])}" + (f" | {written(evidence)}" if evidence else "")
    return Result(
        title,
        ["variable"],
        rows,
        [f"Mutual information in bits, out of the {doubt:.4f} in doubt."],
        derive=derive,
        bars=doubt <= 1,
        shown=30,
    )


def _entropy(chances: Sequence[float] | Array) -> float:
    positive = np.array([chance for chance in chances if chance > 0], dtype=float)
    return float(-(positive * np.log2(positive)).sum())


def possible_worlds(turn: Turn) -> Result:
    parser, network = turn.parser, turn.model()
    nodes = [] if parser.at_end or parser.next.sign in ("|", "given") else parser.events()
    sides = (
        [side.parts for side in nodes[0].parts]
        if len(nodes) == 1 and nodes[0].kind == "probability"
        else [nodes, parser.evidence()]
    )
    parser.finish()
    query = Conditional(turn.resolver.events(sides[0]), turn.resolver.evidence(sides[1])).given(turn.standing)
    result = queries.ask(turn, query, methods.Using()) if query.left else Result()
    if turn.state.facts:
        grid = worlds.fact_worlds(network, Facts(turn.state.facts, network.variables), query.events, query.evidence)
    else:  # a measurement has no worlds of its own, and rules none out
        discrete = BayesNet(table for table in network if not table.is_measurement)
        evidence = [event for event in query.evidence if event.variables[0].name in discrete]
        grid = worlds.network_worlds(discrete, query.events, evidence)
    result.figures = [grid, *[worlds.LEGEND] * bool(query.left or query.right)]
    return result
