"""An answer that is several rows of variables: `{A, B}, {C}`, `[A, C, B], [A, D]` or `A -> C, B -> C`."""

from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_EMPTY = ("none", "nothing", "∅")


def is_empty(context: CommandContext, node: Node) -> bool:
    """Whether it is a word for no variables, and not the name of one."""
    return node.text.lower() in _EMPTY and not context.state.model.names.find_variables(node.text)


def has_several_sets(node: Node) -> bool:
    try:
        return len([row for row in _rows(node) if row.kind == "list"]) > 1
    except ProbError:
        return False


def named_rows(context: CommandContext, node: Node) -> list[list[str]]:
    """Spelled as the model spells them. A chain of arrows gives a row for each arrow, and bare names are one row."""
    if is_empty(context, node):
        return []
    try:
        rows = _rows(node)
        members = [row.parts for row in rows] if all(row.kind == "list" for row in rows) else [rows]
        if any(member.kind == "number" for member in rows):
            raise ProbError("the answer to this question names variables")
        return [[context.resolver.variable(member).name for member in row] for row in members]
    except ProbError as error:
        error.span = node.span  # the answer was parsed apart from its line
        raise


def _rows(node: Node) -> Sequence[Node]:
    """One pair of brackets may go round them all."""
    text = node.text
    has_arrows = any(token.sign in ("->", "<-", "<") for token in Parser(text).tokens)
    parser = Parser(text[1:-1] if has_arrows and text[0] + text[-1] in ("{}", "[]") else text)
    rows = _arrows_or_row(parser)
    while parser.accept(","):
        rows += _arrows_or_row(parser)
    parser.finish()
    is_nested = len(rows) == 1 and rows[0].parts and all(part.kind == "list" for part in rows[0].parts)
    return rows[0].parts if is_nested else rows


def _arrows_or_row(parser: Parser) -> list[Node]:
    """Each arrow of `A -> C <- B` is a list of its tail and its head."""
    last, arrows = parser.arithmetic(), []
    while parser.at("->", "<-", "<"):
        sign = parser.advance().sign
        if sign == "<":
            parser.expect("-")
        following = parser.arithmetic()
        arrows.append(Node("list", "", following.span, (last, following) if sign == "->" else (following, last)))
        last = following
    return arrows or [last]
