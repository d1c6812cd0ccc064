"""A typed expression, with the new name of a variable or of its states in place of the old."""

from collections.abc import Iterator

from probtui.core.analysis.restating import Restatement
from probtui.core.base.errors import Span
from probtui.core.base.words import spelled
from probtui.core.probability.names import matching
from probtui.core.probability.variable import Variable
from probtui.sessions.language.counts import is_name_range, spelled_out
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.spellings import complemented
from probtui.sessions.language.statistic_names import is_count
from probtui.sessions.language.syntax import Node


def parsed_event(text: str) -> Node:
    parser = Parser(text)
    node = parser.event()
    parser.finish()
    return node


def respelled(text: str, resolver: Resolver, change: Restatement) -> str:
    """`resolver` has the old names. The result may mean something else, so the caller has to check it."""
    replacements = set(_replacements(parsed_event(text), resolver, change))  # the X of `0 < X < 4` comes twice
    for (start, end), name in sorted(replacements, reverse=True):
        text = text[:start] + name + text[end:]
    return text


def _replacements(node: Node, resolver: Resolver, change: Restatement) -> Iterator[tuple[Span, str]]:
    if is_count(node) or resolver.is_parameter(node):
        return
    if is_name_range(node):
        names = [resolver.variable(each).name for each in spelled_out([node])]
        if any(change.name(name) != name for name in names):
            yield node.span, ", ".join(spelled(change.name(name)) for name in names)
        return
    compares = node.kind in ("=", "!=", "in") and not is_count(node.parts[0])
    subject = resolver.any_variable(node.parts[0]) if compares else None
    if subject:
        left, right = node.parts
        yield from _replacements(left, resolver, change)
        for value in right.parts if right.kind == "list" else [right]:
            if matching(value.text, subject.states):
                yield from _state(value, subject, change)
            else:
                yield from _replacements(value, resolver, change)
    elif node.kind != "call" and (term := resolver.term_in_one_word(node)):
        yield from _one_word(term, resolver, change)
    elif node.kind in ("name", "string", "index") or resolver.find_variable(node):
        yield from _name(node, resolver, change)
    else:
        for part in node.parts[1:] if node.kind == "call" and not resolver.term_in_one_word(node) else node.parts:
            yield from _replacements(part, resolver, change)


def _one_word(term: Node, resolver: Resolver, change: Restatement) -> Iterator[tuple[Span, str]]:
    variables = filter(None, map(resolver.find_variable, term.descendants()))
    if any(change.name(variable.name) != variable.name for variable in variables):
        yield term.span, _with_signs(term, resolver, change)


def _with_signs(term: Node, resolver: Resolver, change: Restatement) -> str:
    """`2XY` as `2*X*Y`, since the new name may be more than a letter."""
    if term.kind in ("product", "power"):
        sign = "*" if term.kind == "product" else "**"
        return sign.join(_with_signs(part, resolver, change) for part in term.parts)
    if term.kind == "number" or resolver.is_parameter(term):
        return term.text
    return spelled(change.name(resolver.variable(term).name))


def _name(node: Node, resolver: Resolver, change: Restatement) -> Iterator[tuple[Span, str]]:
    variable = resolver.any_variable(node)
    owners = resolver.names.find_states(node.text)
    base = complemented(node.text)
    if variable:
        if change.name(variable.name) != variable.name:
            yield node.span, spelled(change.name(variable.name))
    elif len(owners) == 1:
        for span, state in _state(node, owners[0][0], change):
            yield span, f"({spelled(change.name(owners[0][0].name))}={state})"
    elif base:
        for span, name in _name(node._replace(text=base), resolver, change):
            yield span, f"(not {name})"


def _state(node: Node, variable: Variable, change: Restatement) -> Iterator[tuple[Span, str]]:
    if not change.touches(variable):
        return
    state = matching(node.text, variable.states)[0]
    place = change.places[state]
    if place is not None and change.new.states[place] != variable.states[state]:
        yield node.span, spelled(change.new.states[place])
