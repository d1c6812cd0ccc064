"""Answering a query by the method that follows `using`."""

import re
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from probtui.core.base.errors import MissingRowError
from probtui.core.derivation.board import Board, Work
from probtui.core.document.step import Step
from probtui.core.inference.queries import answer
from probtui.core.probability.events import mentioned, separate
from probtui.core.probability.names import choose
from probtui.core.probability.query import Conditional, Row
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.choices import LONG_NAMES, METHODS
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


class Using(NamedTuple):
    name: str = ""
    options: dict[str, Node] = {}

    @property
    def is_exact(self) -> bool:
        return not self.name or METHODS[self.name].is_exact

    def answer(self, turn: Turn, query: Conditional) -> Result:
        if turn.state.facts:
            from probtui.sessions.commands import facts

            if self.name not in ("", "bayes"):
                turn.numeric_network()
            return facts.answer(turn, query)
        if not self.is_exact:
            from probtui.sessions.commands.estimating import estimate

            return estimate(turn, query, self.name, self.options)
        board = Board(turn.network, turn.mode)
        if self.name == "elimination":
            return self._eliminate(turn, board, query)
        rows = answer(turn.network, query, turn.mode)
        if not self.name:
            return Result(rows=rows, derive=partial(derivation, board, query, rows))
        if self.name == "propagation":
            import_module("probtui.core.derivation.propagation").require_polytree(turn.network)
        steps = derivation(board, query, rows, self.name)  # now, since the method may refuse the query
        return Result(rows=rows, derive=lambda: steps)

    def _eliminate(self, turn: Turn, board: Board, query: Conditional) -> Result:
        from probtui.sessions.walks.elimination import EliminationWalk

        order = turn.resolver.variables(items(self.options["order"])) if "order" in self.options else ()
        try:
            rows = answer(turn.network, query, turn.mode)
        except MissingRowError:
            if not all(table.is_blank for table in turn.network):
                raise
            rows = []

        def derive(order: Sequence[Variable]) -> list[Step]:
            return derivation(board, query, rows, self.name, order=order) if rows else _scopes_only(board, query, order)

        walk = EliminationWalk(str(query), derive, order, turn.state)
        result = Result(rows=rows, derive=lambda: walk.steps, walks={"steps": lambda _: walk})
        if not rows:
            made = [step.text.replace("\n", "; ") for step in walk.steps if step.eliminates or step.rule == "Cost"]
            result.notes = ["The graph has no numbers, so these are only the factors' scopes.", *made]
        return result


def _scopes_only(board: Board, query: Conditional, order: Sequence[Variable]) -> list[Step]:
    from probtui.core.derivation import elimination
    from probtui.core.derivation.derive import variables_step

    observed, compound = separate(query.evidence)
    known = {**dict.fromkeys((*query.contexts, *mentioned(compound)), 0), **observed}
    work = Work(
        board, [variable for variable in query.asked if variable not in known], known, conditional=False, keeping=order
    )
    return [variables_step(work), *elimination.steps(work, order, [], numbers=False)]


def derivation(board: Board, query: Conditional, rows: Sequence[Row], method: str = "", **options: Any) -> list[Step]:
    from probtui.core.derivation.derive import Deriver

    if method in ("", "bayes"):
        return Deriver(board, by_bayes=bool(method)).derive(query, rows)
    derive = partial(import_module(f"probtui.core.derivation.{method}").derive, **options)
    return Deriver(board, derive, keeping=options.get("order", ())).derive(query, rows)


def read_using(turn: Turn) -> Using:
    if not turn.parser.accept("using"):
        return Using()
    name = named_method(turn.parser, list(METHODS))
    options = turn.parser.options(METHODS[name].options)
    if turn.parser.at("|", "given"):
        raise turn.parser.unexpected("the end of the line", "the evidence comes before the method: P(… | …) using …")
    return Using(name, options)


def named_method(parser: Parser, names: Sequence[str]) -> str:
    """The books' longer names work too, such as `variable elimination` and `naive Bayes`."""
    words = [parser.word("a method")]
    while parser.next.kind == "word" and not parser.next.sign and parser.ahead().sign != "=":
        words.append(parser.word("a method"))
    typed = " ".join(word.text for word in words)
    plain = re.sub(r"['’]s?\b|['’]", "", typed.lower()).replace("-", " ").replace("_", " ")
    for name in names:
        if plain in (name.replace("-", " "), *LONG_NAMES.get(name, ())):
            return name
    with words[0]._replace(span=(words[0].span[0], words[-1].span[1])).blamed():
        return names[choose(typed, names, "method")]
