"""How far out a variable with no last state has to be taken, before what lies beyond cannot matter."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, as_real, close, is_rational, natural_log, total
from probtui.core.base.words import listed
from probtui.core.inference.grounding import ground
from probtui.core.inference.queries import probability
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.distributions.tails import Stretch, log_mass
from probtui.core.probability.query import Query
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.endless.cutting import Cut
from probtui.sessions.language.constants import constant, is_constant
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.syntax import COMPARISONS, Node
from probtui.sessions.state import State

_TRUSTED_SHARE = 1e-15  # of the evidence's probability, that may lie beyond the horizons
_FURTHEST_NAMED = 100_000  # a horizon is not pushed out to a larger number just because the line names it
_NEAR_ZERO = 1e-3  # added to two means that may both be rounding errors of 0


def standing_nodes(state: State) -> Iterator[Node]:
    for event in state.evidence.observed.others:
        if any(map(is_open, event.variables)):
            yield from parsed_event(str(event)).descendants()


def furthest_named(nodes: Sequence[Node]) -> int:
    """The largest number with which anything is compared."""
    compared = [part for node in nodes if node.kind in (*COMPARISONS, "in") for part in node.descendants()]
    numbers = [0]
    for node in filter(is_constant, compared):
        with suppress(ProbError):  # the line itself will say what is wrong
            number = constant(node)
            if is_rational(number) and -_FURTHEST_NAMED <= number <= _FURTHEST_NAMED:
                numbers.append(abs(math.ceil(number)))
    return max(numbers)


def needed_depth(state: State, queries: Sequence[Query], cut: Cut) -> float:
    """The mass beyond the horizons has to be small beside that of the evidence, however rare that is."""
    rarest = 0.0
    for query in queries or [Query()]:
        own = tuple(item for item in query.evidence if not isinstance(item, Variable))
        settings = tuple(item for item in query.interventions if item.state is not None)
        grounded = ground(state.model, Query((), own, settings).under(state.evidence), "float")
        if grounded.evidence:
            with suppress(ProbError):  # as with a parameter, where the answer is a formula
                chance = as_real(probability(grounded.model, grounded.evidence, "float"))
                rarest = min(rarest, natural_log(chance) if chance > 0 else 0.0)
    return rarest + math.log(_TRUSTED_SHARE) - _log_reached(state, cut)


def _log_reached(state: State, cut: Cut) -> float:
    """A horizon leaves out a share of the mass from `reach` on. This is the logarithm of the largest such mass."""
    tables = [network_of(state.model)[name] for name in cut.far]
    laws = {row.distribution for table in tables if isinstance(table, OpenTable) for row in table.named.values()}
    return max((log_mass(law, Stretch(cut.reach)) for law in laws if law.last is None), default=0.0)


def has_exponential(nodes: Sequence[Node]) -> bool:
    """Such a term may be tiny at one horizon and at the next, and yet be growing."""
    powers = (node for node in nodes if node.kind == "power" and not is_constant(node.parts[1]))
    return any(powers) or any(node.kind == "call" and node.parts[0].text.lower() == "exp" for node in nodes)


def agree(old: Number | None, new: Number | None, however_small: bool) -> bool:
    if old is None or new is None:
        return old is new
    return close(old, new) or (not however_small and close(total((old, _NEAR_ZERO)), total((new, _NEAR_ZERO))))


def refuse_fast_growth(nodes: Sequence[Node], network: BayesNet) -> None:
    """What grows faster than a power cⁿ may be small at any horizon, and yet have no finite mean."""
    resolver = Resolver(network.names)

    def varies(node: Node) -> bool:
        found = (resolver.find_variable(part) for part in node.descendants())
        return any(variable and is_open(variable) for variable in found)

    def is_linear(node: Node) -> bool:
        if not varies(node) or not node.parts:
            return True
        is_scaling = node.kind == "product" and sum(map(varies, node.parts)) == 1
        return (is_scaling or node.kind in ("sum", "+", "-")) and all(map(is_linear, node.parts))

    for node in filter(varies, nodes):
        function = node.parts[0].text.lower() if node.kind == "call" else ""
        if node.kind == "power":
            base, exponent = node.parts
            is_fast = varies(exponent) and (varies(base) or not is_linear(exponent))
        elif function == "exp":
            is_fast = not is_linear(node.parts[1])
        else:
            is_fast = "factorial" in (node.kind, function) or (function == "perm" and varies(node.parts[-1]))
        if is_fast:
            raise node.error(
                f"{node.text} may grow too fast to have a mean, and no finite sum can tell",
                "give the variable a bound after the bar",
            )


def unsettled(cut: Cut) -> ProbError:
    return ProbError(
        f"the sum over the values of {listed(sorted(cut.far))} does not settle, so it may well be infinite",
        "give the variable a bound after the bar",
    )
