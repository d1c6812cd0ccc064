"""Losses, and the action whose expected loss is least."""

from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, plus, summed, times, vector
from probtui.core.base.graph import reach
from probtui.core.base.numbers import close, is_formula, product, total
from probtui.core.base.words import listed, printable
from probtui.core.derivation.board import Board
from probtui.core.document.step import Step
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional, Row, written
from probtui.core.probability.events import mentioned
from probtui.core.probability.factor import Factor
from probtui.core.probability.stale import up_to_date
from probtui.sessions.commands import methods
from probtui.sessions.commands.factoring import typed_factor
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def loss(turn: Turn) -> Result:
    parser = turn.parser
    node = parser.label("an action's name", ("|", "given", "="))
    action = printable(node.text)
    names = parser.separated(lambda: parser.label("a variable", (",", "="))) if parser.accept("|", "given") else []
    parser.expect("=")
    factor = typed_factor(turn, turn.resolver.variables(names), parser.arithmetic())
    with node.blamed():
        _refuse_chance_action(turn, action, factor)
    turn.update(losses={**turn.state.losses, action: factor})
    return Result(notes=[f"Set the loss of {action}. `decide` compares the actions."])


def _refuse_chance_action(turn: Turn, action: str, factor: Factor) -> None:
    """An action changes no probability. One that shares its name with a chance event would seem to."""
    names, network = turn.resolver.names, turn.network
    positive = action.removeprefix("not ").lstrip("¬~!+-")
    namesakes = [*names.find_variables(action), *names.find_variables(positive)]
    causes = reach((variable.name for variable in factor.variables if variable.name in network), network.parents)
    # A state of the loss's own variable is a guess at it, as in `loss spam | Class`.
    namesakes += [v for v, _ in names.find_states(action) if v.name in causes and v not in factor.variables]
    if namesakes:
        raise ProbError(
            f"the action {action} has the name of a chance event, of {namesakes[0].name}, but could not affect it",
            f"give the action another name, or weigh each choice yourself with P(… | {action})",
        )


def decide(turn: Turn) -> Result:
    evidence, network = turn.evidence(), turn.numeric_network()
    turn.parser.finish()
    if not turn.state.losses:
        raise ProbError("no action has a loss yet", "give each one, as in `loss treat | Disease = <1, 5>`")
    board, rows, steps = Board(network, turn.mode), [], []
    beliefs: dict[Conditional, list[Row]] = {}
    losses = {
        action: up_to_date(factor, turn.resolver.names, f"the loss of {action}")
        for action, factor in turn.state.losses.items()
    }
    if turn.state.template:
        needed = [variable for factor in losses.values() for variable in factor.variables]
        network = turn.state.template.covering([*needed, *mentioned(evidence)])
        board = Board(network, turn.mode)
    for action, factor in losses.items():
        _refuse_chance_action(turn, action, factor)
        query, names = Conditional(factor.variables, evidence), tuple(variable.name for variable in factor.variables)
        if query not in beliefs:
            beliefs[query] = answer(network, query, turn.mode)
        terms = [(chance, cost) for (_, chance), cost in zip(beliefs[query], factor.values.flat)]
        rows.append(Row((action,), total(map(product, terms))))
        rule = summed(names, times((board.p(*query), Term("L", (action, *names))))) if names else None
        steps.append(
            Step(f"Loss of {action}", [equation(rule, plus(map(times, terms)), rows[-1].value)], variables=names)
        )
    opening = [
        Step(
            "Posterior",
            [equation(board.p(*query), vector(value for _, value in found))],
            partial(methods.derivation, board, query, found),
        )
        for query, found in beliefs.items()
        if query.left
    ]
    verdict = "Which is least depends on the parameters."
    if not any(is_formula(row.value) for row in rows):
        rows.sort(key=lambda row: row.value)
        verdict = (
            "The least expected loss is that of "
            f"{listed((key[0] for key, value in rows if close(value, rows[0].value)), 'or')}."
        )
    title = f"decide | {written(evidence)}" if evidence else "decide"
    return Result(title, ["action"], rows, [verdict], derive=lambda: [*opening, *steps], bars=False)
