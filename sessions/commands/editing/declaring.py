"""`var`: declaring variables."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.numbers import Number, exact_text
from probtui.core.base.words import listed, printable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import BOOLEAN, REAL, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing import restating
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.language.constants import exact
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

NAME_ENDS = (",", "in", "->", "<-", ":=", "{", "}", "=", "(", ")", "|", "<", ">", ":")
_ECHOED_STATES = 8
_REALS = ("R", "ℝ", "reals", "real")
_KEEP_OR_ERASE = ("keep", "erase")
_STRAY_MARK = r"[;\\]|^\$|^-|-$|\.$"  # of a second statement, LaTeX, a long arrow or a sentence's end
_DOTS = r"\.\.|^(?:…|⋯|\. \. \.|\\[lc]?dots)$"


def variable_name(parser: Parser) -> Node:
    return parser.label("a variable's name", NAME_ENDS)


def variable_names(parser: Parser) -> list[Node]:
    return parser.separated(lambda: variable_name(parser))


def refuse_stray_mark(context: CommandContext, node: Node) -> None:
    """In a new name, punctuation that was hardly meant as a part of it. Older sessions may have such names."""
    mark = re.search(_STRAY_MARK, node.text)
    if mark and node.kind != "string" and not context.session.is_recorded:
        hint = "a line holds one statement" if mark[0] == ";" else "leave it out"
        raise node.error(f"`{mark[0]}` would be part of the name {node.text}", f"{hint}; or put the name in quotes")


class Declare(NamedTuple):
    names: Sequence[Node]
    states: tuple[str, ...] | Node  # a range waits for the values of parameters, as in 1..n
    numbers: str | None  # keep or erase: what becomes of them, if the variable has had other states
    may_be_variance: bool = False  # as `Var X` may

    @staticmethod
    def parse(parser: Parser) -> "Declare":
        is_capital = parser.ahead(-1).text == "Var"
        line, numbers = _without_option(parser)
        is_continuous = _ends_in_continuous(line)
        if is_continuous:
            line = line.part(line.next.start, line.tokens[-2].start)
        names = variable_names(line)
        has_states = line.accept("in", "=", ":") or line.at("{")
        states: tuple[str, ...] | Node = REAL if is_continuous else BOOLEAN
        if has_states and not is_continuous:
            states = _states(line)
        if line.at("numbers"):
            raise line.label("an option").error("expected numbers=keep or numbers=erase")
        line.finish()
        parser.skip_rest()
        return Declare(names, states, numbers, is_capital and not has_states)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        for node in self.names:
            if self.may_be_variance and node.text in editor.network:
                hint = f"Var({node.text}) is its variance, and `var {node.text}` declares it again"
                raise node.error(f"{node.text} is declared already", hint)
            self.declare(context, editor, node)
            if node.text in editor.network and editor.network[node.text].role == "decision":
                self._after_decision(editor, editor.network[node.text])
        echoed = "any real number" if self.states == REAL else listed(self._states(context), "or", _ECHOED_STATES)
        return editor.outcome(f"{listed(node.text for node in self.names)} can be {echoed}.")

    def _after_decision(self, editor: Editor, decision: CPD) -> None:
        """It stays one, unless it is to start afresh."""
        if self.numbers != "erase":
            editor.notes.append(f"{decision.name} is still a decision.")
            return
        from probtui.core.decisions.diagram import with_decisions  # noqa: PLC0415 - most models have no decision

        editor.adopt(editor.state, with_decisions(editor.network.with_table(CPD(decision.variable, decision.parents))))
        editor.notes.append(f"{decision.name} is no longer a decision, and needs probabilities.")

    def _states(self, context: CommandContext) -> tuple[str, ...]:
        values = context.state.notebook.values
        return range_states(self.states, values) if isinstance(self.states, Node) else self.states

    def declare(self, context: CommandContext, editor: Editor, node: Node, word: str = "var") -> None:
        """One of the line's names."""
        states = self._states(context)
        if node.text not in editor.network:
            refuse_stray_mark(context, node)
        if node.text in editor.network and editor.network[node.text].role in ("utility", "potential"):
            raise node.error(
                f"{node.text} is a {editor.network[node.text].role}, and has no states",
                "choose another name, or `delete` it first",
            )
        with node.blamed():
            self._declare(context, editor, editor.names_over_time(node), states)
        words = node.text.split()
        if node.kind != "string" and len(words) > 1:
            editor.notes.append(
                f"{node.text} is one variable. Commas would make {len(words)}: {word} {', '.join(words)}"
            )

    def _declare(self, context: CommandContext, editor: Editor, names: Sequence[str], new: tuple[str, ...]) -> None:
        """States that have nothing in common with the old ones make another variable, which starts afresh."""
        variables = [Variable(name, new).checked() for name in names]
        old = editor.network[names[-1]].variable if names[-1] in editor.network else None
        could_keep = old and old.states != new and not set(old.states).isdisjoint(new)
        if old and could_keep and (self.numbers or context.default("numbers", "keep", when_recorded="erase")) == "keep":
            restating.restate(editor, restating.Subject(editor, old), new)
            return
        for variable in variables:
            editor.declare(variable)


def _without_option(parser: Parser) -> tuple[Parser, str | None]:
    """The line as far as a closing `numbers=…`, which would read as part of a name; and that option's value."""
    match parser.tokens[:-1]:
        case [*_, option, sign, value] if (option.text, sign.sign) == ("numbers", "=") and value.text in _KEEP_OR_ERASE:
            return parser.part(parser.next.start, option.start), value.text
    return parser, None


def _ends_in_continuous(line: Parser) -> bool:
    """As in `var X continuous`. A name that ends in the word takes quotes."""
    *others, last = line.tokens[line.position : -1] or [line.next]
    return bool(others) and last.text == "continuous" and last.kind != "string" and others[-1].sign != ","


def _states(parser: Parser) -> tuple[str, ...] | Node:
    if not parser.accept("{"):
        node = parser.arithmetic()
        if node.text in _REALS:
            return REAL
        return node if any(map(parser.names_a_number, parser.tokens)) else range_states(node)
    nodes = parser.separated(lambda: parser.label("a state", (",", "}")))
    parser.expect("}")
    for node in nodes:
        if node.kind != "string" and ";" in node.text:
            raise node.error("commas part the states, not semicolons", "a state with a semicolon in it needs quotes")
        if node.kind != "string" and re.search(_DOTS, node.text):
            raise node.error(
                "dots do not stand for the states in between", "list them all, or write a range with no braces: in 1..6"
            )
    return tuple(printable(node.text) for node in nodes)


def range_states(node: Node, values: Mapping[str, Number] | None = None) -> tuple[str, ...]:
    if node.kind != "range" or len(node.parts) != 2:
        raise node.error("expected the states", "such as {none, light, heavy} or 1..6")
    low, high = (exact(bound, values) for bound in node.parts)
    if low.denominator != 1 or high.denominator != 1 or low > high:
        raise node.error("a range runs from a whole number up to another", "such as 1..6")
    limits.STATES.check(int(high - low) + 1, span=node.span)
    return tuple(str(exact_text(number)) for number in range(int(low), int(high) + 1))
