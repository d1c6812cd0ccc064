"""`using METHOD`, and its options."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.words import plain_words
from probtui.core.document.answers import Numbers
from probtui.core.methods.asking import ask
from probtui.core.methods.method import Method, Option, OptionValue, checked_draw
from probtui.core.methods.registry import find_method
from probtui.core.probability.names import choose
from probtui.core.probability.query import Query
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import exact, items, whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Using(NamedTuple):
    """With no method, the model's own way."""

    method: Method | None = None
    options: Mapping[str, Node] = {}

    @staticmethod
    def parse(parser: Parser) -> "Using":
        if not parser.accept("using"):
            return Using()
        name = _method_name(parser)
        with name.blamed():
            method = find_method(name.text)
        options = parser.options([option.name for option in method.options])
        if parser.at("|", "given"):
            raise parser.unexpected("the end of the line", "the evidence comes before the method: P(… | …) using …")
        return Using(method, options)

    @property
    def is_exact(self) -> bool:
        return self.method is None or self.method.is_exact

    def ask(self, context: CommandContext, query: Query) -> Numbers:
        values = option_values(context, self.method.options, self.options) if self.method else {}
        return ask(context.state.model, query, context.mode, self.method, values)


def option_values(
    context: CommandContext, options: Sequence[Option], typed: Mapping[str, Node]
) -> dict[str, OptionValue]:
    """A seed is drawn where none is typed, unless the user gives the random numbers themselves."""
    values: dict[str, OptionValue] = {}
    has_draws = any(option.kind == "draws" and option.name in typed for option in options)
    for name, kind in options:
        node = typed.get(name)
        if kind == "seed" and (node or not has_draws):
            values[name] = context.seed(node)
        elif node and kind == "count":
            values[name] = whole(node, name, 1)
        elif node and kind == "draws":
            values[name] = [_draw(item) for item in items(node)]
        elif node:
            values[name] = context.resolver.variables(items(node))
    return values


def _draw(node: Node) -> Fraction:
    with node.blamed():
        return checked_draw(exact(node))


def _method_name(parser: Parser) -> Node:
    words = [parser.word("a method")]
    while parser.next.kind == "word" and not parser.next.sign and parser.ahead().sign != "=":
        words.append(parser.word("a method"))
    return Node("name", " ".join(word.text for word in words), (words[0].span[0], words[-1].span[1]))


def named_method(parser: Parser, long_names: Mapping[str, Sequence[str]]) -> str:
    """For a command with methods of its own, each with the books' longer names for it."""
    node = _method_name(parser)
    for name, others in long_names.items():
        if plain_words(node.text) in (plain_words(name), *others):
            return name
    with node.blamed():
        return list(long_names)[choose(node.text, list(long_names), "method")]
