"""Reading a `pagerank` line: its source, its method and its options."""

from collections.abc import Mapping
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed
from probtui.core.formats.links.link_set import Choices
from probtui.sessions.commands.methods import named_method
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_FILE_OPTIONS = ("weight", "repeats", "header", "source", "target", "case", "sheet")
_OPTIONS = ("damping", "rounds", "tolerance", "top", "n", "seed", *_FILE_OPTIONS)
_DIRECTIONS = ("undirected", "directed")
_REPEATS = {"count": True, "once": False}
_CASE = {"keep": True, "ignore": False}
_HEADER = {"yes": True, "true": True, "no": False, "false": False, "none": False}


class Request(NamedTuple):
    source: Node | None  # None for the corpus last ranked
    method: str
    options: dict[str, Node]
    choices: Choices


def read_request(parser: Parser) -> Request:
    source = _source(parser)
    direction = _take_direction(parser)
    options, method = parser.options(_OPTIONS), "iteration"
    if parser.accept("using"):
        method = named_method(parser, ["iteration", "sampling"])
        options |= parser.options(_OPTIONS)
    parser.finish()
    _refuse_other_methods_options(method, options)
    if source is None:
        _refuse_file_options(direction, options)
    choices = Choices(
        undirected=None if direction is None else direction.text == "undirected",
        count_repeats=_one_of(options["repeats"], "repeats", _REPEATS) if "repeats" in options else None,
        case=_one_of(options["case"], "case", _CASE) if "case" in options else None,
        header=_header(options["header"]) if "header" in options else None,
        source=_column(options.get("source")),
        target=_column(options.get("target")),
        weight=_column(options.get("weight")),
        sheet=_column(options.get("sheet")),
    )
    return Request(source, method, options, choices)


def _source(parser: Parser) -> Node | None:
    def starts_options(distance: int) -> bool:
        token = parser.ahead(distance)
        return token.kind == "end" or token.sign == "using" or parser.ahead(distance + 1).sign == "="

    is_direction = parser.next.kind == "word" and parser.next.text.lower() in _DIRECTIONS
    if starts_options(0) or (is_direction and starts_options(1)):
        return None
    return parser.path(["using", *_DIRECTIONS])


def _take_direction(parser: Parser) -> Node | None:
    """Take `undirected` or `directed` out of the rest of the line, where it would join the value before it."""
    found = []
    for at in reversed(range(parser.position, len(parser.tokens) - 1)):
        before, token, after = parser.tokens[at - 1 : at + 2]
        stands_alone = before.sign not in ("=", "[", ",") and after.sign not in ("=", "]")
        if token.kind == "word" and token.text.lower() in _DIRECTIONS and stands_alone:
            found.append(Node("name", token.text.lower(), (token.start, token.end)))
            del parser.tokens[at]
    if len(found) > 1:
        raise found[0].error("the direction is given twice", "keep one of them")
    return found[0] if found else None


def _refuse_other_methods_options(method: str, options: Mapping[str, Node]) -> None:
    if method == "iteration" and "n" in options:
        raise options["n"].error("n is not an option of iteration", "n= belongs after `using sampling`")
    for name in ("rounds", "tolerance"):
        if method == "sampling" and name in options:
            raise options[name].error(f"{name} is not an option of sampling", "n= sets the number of visits")


def _refuse_file_options(direction: Node | None, options: Mapping[str, Node]) -> None:
    given = {f"{name}=": options[name] for name in _FILE_OPTIONS if name in options}
    if direction is not None:
        given[direction.text] = direction
    if given:
        name, node = given.popitem()
        raise node.error(f"{name} says how to read a file, and this line names none", "put its name after `pagerank`")


def _one_of(node: Node, name: str, meanings: Mapping[str, bool]) -> bool:
    if node.text.lower() not in meanings:
        raise node.error(f"{name} cannot be {node.text}", f"it is {listed(meanings, 'or')}")
    return meanings[node.text.lower()]


def _header(node: Node) -> bool | tuple[str, ...]:
    if node.kind != "list":
        return _one_of(node, "header", _HEADER)
    if len(node.parts) < 2:
        raise ProbError("an edge list has at least two columns", "write header=[source, target]", node.span)
    return tuple(part.text for part in node.parts)


def _column(node: Node | None) -> str | None:
    return None if node is None else node.text
