"""Independence, by the graph or by the numbers; the Markov blanket; counting parameters."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from probtui.core.analysis.independence import Separation, markov_blanket
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import equation, times
from probtui.core.base.numbers import close, product
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional, Row, Term, written
from probtui.core.probability.events import Event, as_events, mentioned, separate
from probtui.core.probability.variable import Variable, split_time
from probtui.sessions.commands import facts
from probtui.sessions.language.constants import items
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_PATHS, _ROWS = 12, 24


def independent(turn: Turn) -> Result:
    bracketed = turn.parser.tokens[-2].sign == ")" and turn.parser.accept("(")  # as Koller and Friedman write it
    nodes = [turn.parser.events()]
    turn.parser.expect("⊥")
    turn.parser.accept("⊥")
    nodes += [turn.parser.events(), turn.parser.evidence()]
    if bracketed:
        turn.parser.expect(")")
    turn.parser.finish()
    left, right, given = (_terms(turn, side) for side in nodes)
    standing, compound = separate(turn.standing)
    if turn.state.facts or compound or any(isinstance(term, Event) for term in (*left, *right, *given)):
        return _by_numbers(turn, left, right, tuple(dict.fromkeys((*given, *turn.standing))))
    first, second, known = (Conditional(side).targets for side in (left, right, given))
    if repeated := [v.name for v in (*first, *second) if (*first, *second, *known).count(v) > 1]:
        raise ProbError(f"{repeated[0]} is named twice", "the two sides and the conditions must differ")
    return by_graph(
        turn.network,
        first,
        second,
        tuple(dict.fromkeys((*known, *(v for v in standing if v not in (*first, *second))))),
    )


def _terms(turn: Turn, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """Here a variable's own name is the variable, even in lower case; and so is any name, if there are no numbers."""
    bare_graph = not turn.state.facts and all(table.is_blank for table in turn.network)
    terms: list[Term] = []
    for node in chain.from_iterable(map(items, nodes)):
        variable = turn.resolver.find_variable(node)
        terms += [variable] if variable and (bare_graph or variable.name == node.text) else turn.resolver.terms([node])
    return tuple(terms)


def _statement(left: Sequence[Term], right: Sequence[Term], given: Sequence[Term]) -> str:
    return f"{written(left)} ⊥ {written(right)}" + (f" | {written(given)}" if given else "")


def by_graph(
    network: BayesNet, left: Sequence[Variable], right: Sequence[Variable], given: Sequence[Variable]
) -> Result:
    sources, targets = [variable.name for variable in left], [variable.name for variable in right]
    separation = Separation(network, [variable.name for variable in given])
    active = separation.active_path(sources, set(targets))
    paths, complete = separation.paths(sources, targets, _PATHS)
    paths = [active, *(path for path in paths if path != active)] if active else paths
    steps = [_path_step(separation, path) for path in paths]
    if active:
        verdict = f"Not guaranteed: the path {separation.written(active[:40])} is open."
    else:
        verdict = f"Independent: {'every path is blocked' if paths or not complete else 'no path joins them'}."
    more = [] if complete else [f"These are {len(paths)} of the paths. The verdict covers them all."]
    steps += [Step("Verdict", [*more, verdict], variables=active, edges=list(pairwise(active)))]
    result = Result(_statement(left, right, given), holds=not active, derive=lambda: steps, least=Detail.BRIEF)
    result.notes = [verdict, *more]
    result.extra = {"notes": [verdict, *(step.text.replace("\n", "; ") for step in steps[:-1]), *more]}
    result.lit = steps[0]
    return result


def _path_step(separation: Separation, path: Sequence[str]) -> Step:
    triples = separation.triples(path)
    shown = (
        triples
        if len(triples) <= 12
        else [triple for triple in triples if triple.kind == "collider" or not triple.is_open][:12]
    )
    lines = [
        Marked(
            f"{t.text}: a {t.kind}, {'open' if t.is_open else 'blocked'} as {t.reason}", "dim" if t.is_open else "plain"
        )
        for t in shown
    ]
    heading = Marked(separation.written(path[:40]) + " …" * (len(path) > 40), "heading")
    claims = lines if len(path) == 3 else [heading, *(lines or [Marked("a direct arrow is always open", "dim")])]
    return Step(
        "Open" if all(t.is_open for t in triples) else "Blocked", claims, variables=path, edges=list(pairwise(path))
    )


def _by_numbers(turn: Turn, left: tuple[Term, ...], right: tuple[Term, ...], given: tuple[Term, ...]) -> Result:
    def table(terms: tuple[Term, ...]) -> tuple[tuple[Variable, ...], dict[tuple[str, ...], object]]:
        query = Conditional(terms, given)
        rows = facts.answer(turn, query).rows if turn.state.facts else answer(turn.network, query, turn.mode)
        variables = (*query.targets, *query.contexts)
        if len(rows[0].key) > len(variables):
            raise ProbError(f"the facts leave {query} open, so they do not settle this")
        return variables, dict(rows)

    board, (variables, both), sides = (
        Board(turn.network, turn.mode),
        table((*left, *right)),
        [table(left), table(right)],
    )
    lines = []
    for key, together in both.items():
        state = {variable: variable.states.index(label) for variable, label in zip(variables, key)}
        apart = [rows[tuple(v.states[state[v]] for v in scope)] for scope, rows in sides]
        a, b, c = (
            [as_events({t: state[t]})[0] if isinstance(t, Variable) else t for t in side]
            for side in (left, right, given)
        )
        equal = close(together, product(apart))
        separately = equation(times((board.p(a, c), board.p(b, c))), times(apart), product(apart))
        lines.append(
            (equal, Step("Equal" if equal else "Not equal", [equation(board.p((*a, *b), c), together), separately]))
        )
    holds = all(equal for equal, _ in lines)
    steps = [step for _, step in sorted(lines, key=lambda line: line[0])][: _ROWS if holds else 1]
    verdict = (
        f"Independent: the joint is the product in {'this case' if len(lines) == 1 else f'all {len(lines):,} cases'}."
        if holds
        else "Not independent: the joint is not the product."
    )
    result = Result(
        _statement(left, right, given), holds=holds, derive=lambda: steps, least=Detail.BRIEF, notes=[verdict]
    )
    result.extra = {"notes": [verdict, *(step.text.replace("\n", "; ") for step in steps)]}
    result.lit = Step("", [], variables=[v.name for v in (*variables, *mentioned(Conditional((*left, *right)).events))])
    return result


def blanket(turn: Turn) -> Result:
    name = turn.resolver.variable(turn.parser.event()).name
    template, timed = turn.state.template, split_time(name)
    roles = markov_blanket(template.unrolled(timed[1] + 1) if template and timed else turn.network, name)
    reasons = [f"{member} is {role}." for member, role in roles.items()]
    said = (
        f"Given {listed(roles)}, {name} is independent of everything else."
        if roles
        else f"{name} is joined to nothing."
    )
    step = Step(
        "Markov blanket", ["Its parents, its children, and their other parents.", *reasons[:100]], variables=list(roles)
    )
    return Result(
        f"blanket {name}",
        ["variable"],
        [Row((member,), None) for member in roles],
        [said],
        derive=lambda: [step],
        lit=step,
    )


def parameters(turn: Turn) -> Result:
    network = turn.model()
    if turn.state.learned and turn.state.learned.continuous:
        raise ProbError(f"{turn.state.learned.continuous[0]} is a measurement, so there is no joint table to count")
    rows = [(Marked(table.name, "name"), table.parameter_count) for table in network]
    free, joint = (
        sum(table.parameter_count.sides[-1] for table in network),
        math.prod(v.size for v in network.variables) - 1,
    )
    whole = Step("Joint table", [f"One for each of its {counted(joint + 1, 'cell')}, less one, since they sum to 1."])
    steps = [
        Step(
            "Tables",
            ["Each row has one free number fewer than it has cells.", Grid([], rows[:200], max(len(rows) - 200, 0))],
        ),
        whole,
    ]
    result = Result(
        "parameters",
        ["in the"],
        [Row(("network",), free), Row(("joint",), joint)],
        derive=lambda: steps,
        bars=False,
        least=Detail.BRIEF,
    )
    result.extra = {"notes": [steps[0].text]}
    return result
