"""What a question means in a state, whatever its spelling. Names are looked up, and nothing is solved."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import as_real
from probtui.core.probability.continuous.events import Between
from probtui.core.probability.events import And, Event, Not, Or, as_membership, conjuncts, truth_table
from probtui.core.probability.names import folded
from probtui.core.probability.query import Query
from probtui.core.probability.spans import CoarseError
from probtui.core.probability.variable import Variable, world_count
from probtui.core.tutor.checking import read_as_events
from probtui.sessions.commands.asking.calculating import is_of_evidence
from probtui.sessions.commands.asking.independence import Independence
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.asking.symbols import Solve
from probtui.sessions.commands.command import Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import Asked
from probtui.sessions.commands.tutoring.markers import asked_rank
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import constant, is_constant, items
from probtui.sessions.language.statistic_names import STATISTICS, is_plain_query
from probtui.sessions.language.syntax import Node

_MOST_COMPARED_WORLDS = 100_000  # an event with more is compared by its text


class Meaning(NamedTuple):
    question: Hashable  # equal for two spellings of one question
    order: Hashable = ()  # of its variables, which is that of the numbers or the states in its answer


def meanings(context: CommandContext, asked: Asked, is_one_number: bool) -> list[Meaning]:
    """The plain meaning, and then looser ones: P(Burglary | j) is as good as P(b | j), and so are the same words."""
    rank = asked_rank(context, asked)
    if rank:
        return [Meaning(("rank", rank.page, rank.rounds))]
    words = Meaning("".join(asked.node.text.split()))
    try:
        return [*_of_request(context, asked.request, is_one_number), words]
    except CoarseError:  # it names a value far out in a variable with no last state
        return [words]


def _of_request(context: CommandContext, request: Request, is_one_number: bool) -> list[Meaning]:
    if isinstance(request, Evaluate) and _is_query(context, request.expression):
        query, method = context.query(request.expression), _of_field(context, request.using)
        events = read_as_events(query) if is_one_number or query.columns == query.own_part.targets else None
        queries = [query] if events is None else [query, events]
        return [Meaning((_of_query(each), method), each.columns) for each in queries]
    if isinstance(request, Independence):
        sides = frozenset((_of_field(context, request.left), _of_field(context, request.right)))
        return [Meaning(("⊥", sides, _of_field(context, request.given)))]
    if isinstance(request, Solve):
        sides = frozenset((_of_node(context, request.left), _of_node(context, request.right)))
        unknowns = [request.unknown.text] if request.unknown else context.state.notebook.parameters
        return [Meaning(("solve", sides, tuple(unknowns)))]
    return [Meaning(_of_field(context, request), _order(context, request))]


def _is_query(context: CommandContext, node: Node) -> bool:
    return is_plain_query(node) and not is_of_evidence(context, node)


def _of_query(query: Query) -> Hashable:
    return _of_terms(query.targets), _of_conditions(query)


def _of_conditions(query: Query) -> Hashable:
    """Without the standing events, which are the same for all questions in one state, and which a line may repeat."""
    own = query.own_part
    events = [event for event in conjuncts(own.evidence) if event not in query.observed]
    return _of_terms((*own.contexts, *events)), _bag(query.soft), frozenset(query.interventions)


def _of_terms(terms: Sequence[Variable | Event]) -> Hashable:
    variables = [term for term in terms if isinstance(term, Variable)]
    events = conjuncts(term for term in terms if isinstance(term, Event))
    return frozenset(variables), frozenset(map(_of_event, events))


def _of_event(event: Event) -> Hashable:
    """The worlds in which it holds."""
    if any(variable.is_continuous for variable in event.variables):
        return _of_intervals(event)
    membership = as_membership(event)
    if membership:
        return membership.variable, membership.states
    variables = tuple(sorted(event.variables, key=attrgetter("name")))
    if world_count(variables) > _MOST_COMPARED_WORLDS:
        return event
    return variables, truth_table(event, variables).tobytes()


def _of_intervals(event: Event) -> Hashable:
    """A continuous variable has no worlds to list, so the event is compared by its parts and their bounds."""
    if isinstance(event, Between):
        weights = _bag(zip(event.variables, map(str, event.form.weights)))
        return weights, str(event.form.constant), str(event.low), str(event.high)
    if isinstance(event, And | Or):
        return isinstance(event, And), _bag(map(_of_event, event.parts))
    return ("not", _of_event(event.part)) if isinstance(event, Not) else event


def _of_field(context: CommandContext, field: object) -> Hashable:
    """A request is plain data, so any command's can be compared a field at a time."""
    if isinstance(field, Node):
        return _of_node(context, field)
    if isinstance(field, Using):
        if not field.method or field.is_exact:  # all exact methods give one answer
            return None
        return field.method.name, field.file and field.file.text, _of_field(context, field.options)
    if isinstance(field, Mapping):
        return frozenset((name, _of_field(context, value)) for name, value in field.items())
    if isinstance(field, tuple) and hasattr(field, "_fields"):
        parts = (
            _of_conditions(context.given(value)) if name == "evidence" else _of_field(context, value)
            for name, value in zip(field._fields, field)
        )
        return type(field), *parts
    if isinstance(field, list | tuple):
        return frozenset(_of_field(context, member) for member in _members(field))
    return repr(field)


def _members(field: Iterable[object]) -> list[object]:
    """`{A, B}` is as `A, B`."""
    members: list[object] = []
    for member in field:
        members += items(member) if isinstance(member, Node) else [member]
    return members


def _order(context: CommandContext, request: object) -> Hashable:
    fields = zip(getattr(request, "_fields", ()), request) if isinstance(request, tuple) else ()
    lists = [value for name, value in fields if name != "evidence" and isinstance(value, list)]
    return tuple(_of_field(context, member) for members in lists for member in members)


def _of_node(context: CommandContext, node: Node) -> Hashable:
    if _is_query(context, node):
        return _of_query(context.query(node))
    if node.kind == "statistic":
        name, *sides = node.parts
        *arguments, given = ([_of_node(context, part) for part in side.parts] for side in sides)
        return STATISTICS[name.text], _bag(map(_bag, arguments)), _bag(given)
    if is_constant(node):
        return as_real(constant(node))
    if node.text in context.state.notebook.parameters:
        return node.text
    if not any(part.is_query for part in node.descendants()):
        with suppress(ProbError):  # it may be no variable and no event, but a series or a file
            return _of_terms([context.resolver.find_variable(node) or context.resolver.term(node)])
    if not node.parts:
        return folded(node.text)
    parts = [_of_node(context, part) for part in node.parts]
    commutes = node.kind in ("sum", "product") and not any(part.kind in ("//", "mod") for part in node.parts)
    return node.kind, _bag(parts) if commutes else tuple(parts)


def _bag(members: Iterable[Hashable]) -> Hashable:
    """In no order, but with repeats."""
    return frozenset(Counter(members).items())
