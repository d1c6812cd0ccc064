"""Why a chain's classes are as they are: round trips for the periods, and detailed balance for reversibility."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from probtui.core.base.expression import Equation, Term, equation, times
from probtui.core.base.numbers import Number
from probtui.core.base.words import listed
from probtui.core.derivation.chains.unknowns import SHOWN_STATES, Unknowns, state_name, state_set, the_rest
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.step import Claim, Step
from probtui.core.inference.communication import CommunicatingClass, communicating_classes, cycles_showing_period
from probtui.core.inference.markov_chain import Chain
from probtui.core.inference.stationary import flow, linked_pairs

_LONGEST_PATH = 8  # states; the middle of a longer one is left out
_MOST_DRAWN_LINKS = 24  # more make a tangle


def derive(chain: Chain, classes: Sequence[CommunicatingClass]) -> list[Step]:
    rule = "Two states are in one class if each can lead to the other."
    steps = [Step("Communicate", [rule])]
    for found in classes[:SHOWN_STATES]:
        claims = [f"{state_set(chain, found.states)} {_recurrence(chain, found)}", _period(chain, found)]
        steps.append(Step("Class", claims, picture=state_graph(chain, classes, found.states)))
    if len(classes) > SHOWN_STATES:
        steps.append(Step("", the_rest(len(classes))))
    return steps


def kind_of(found: CommunicatingClass) -> str:
    if not found.is_recurrent:
        return "transient"
    return "recurrent (absorbing)" if len(found.states) == 1 else "recurrent"


def _recurrence(chain: Chain, found: CommunicatingClass) -> str:
    if found.exit:
        return f"is transient: after {_path(chain, found.exit)} there is no way back."
    return f"is {kind_of(found)}: no move leaves it."


def _period(chain: Chain, found: CommunicatingClass) -> str:
    cycles = cycles_showing_period(chain, found)
    if not cycles:
        return "It has no period, as no path returns to it."
    trips = listed(f"{_path(chain, cycle)} takes {len(cycle) - 1}" for cycle in cycles)
    if found.period > 1:
        return f"Its period is {found.period}: {trips}, and every round trip takes a multiple of {found.period} steps."
    if len(cycles) == 1:
        return f"Its period is 1, as {_path(chain, cycles[0])} takes one step."
    return f"Its period is 1: {trips} steps, which have no common divisor."


def _path(chain: Chain, states: Sequence[int]) -> str:
    names = [state_name(chain, state) for state in states]
    if len(names) > _LONGEST_PATH:
        names = [*names[:3], "…", *names[-2:]]
    return " → ".join(names)


def detailed_balance(chain: Chain, distribution: list[Number], broken: tuple[int, int] | None) -> Step:
    pi = Unknowns("π", chain.names, distribution)

    def one_way(source: int, target: int) -> Equation:
        chance = chain.chance(source, target)
        move = transition_term(chain, source, target, chance)
        numbers = times((distribution[source], chance))
        return equation(times((pi.term(source), move)), numbers, flow(chain, distribution, source, target))

    claims: list[Claim] = [
        "It is reversible if, under the stationary π, as much flows each way between any two states."
    ]
    if broken:
        return Step("Reversible?", [*claims, one_way(*broken), one_way(*reversed(broken)), "These differ."])
    pairs = linked_pairs(chain)
    for first, second in pairs[:SHOWN_STATES]:
        claims.append(equation(*one_way(first, second).sides, *reversed(one_way(second, first).sides)))
    return Step("Reversible?", [*claims, *the_rest(len(pairs))])


def transition_term(chain: Chain, source: int, target: int, chance: Number, steps: int = 1) -> Term:
    """T(sun → rain), or T₂(sun → rain) for two steps."""
    move = f"{chain.names[source]} → {chain.names[target]}"
    return Term("T", (move,), value=chance, subscript="" if steps == 1 else str(steps))


def beside_the_graph(chain: Chain, steps: Iterable[Step]) -> list[Step]:
    """The steps, for a walk to show with the state graph in place of the unrolled network."""
    graph = state_graph(chain, communicating_classes(chain))

    def pictured(step: Step) -> Step:
        substeps = (lambda: map(pictured, step.each_substep())) if step.is_walked_into else step.expand
        return replace(step, picture=step.picture or graph, expand=substeps)

    return list(map(pictured, steps))


def state_graph(chain: Chain, classes: Sequence[CommunicatingClass], lit: Sequence[int] = ()) -> Drawing | None:
    """None, if it is too large to read. A drawing has no loops, so a box says that its state can stay."""
    if chain.size > SHOWN_STATES or len(linked_pairs(chain)) > _MOST_DRAWN_LINKS:
        return None
    boxes = {}
    for state in range(chain.size):
        found = next(found for found in classes if state in found.states)
        lines = ["recurrent" if found.is_recurrent else "transient"] if len(classes) > 1 else []
        if chain.successors[state] == [state]:
            lines = ["absorbing"]
        elif chain.moves[state, state]:
            lines.append("can stay")
        boxes[str(state)] = Box(chain.names[state], lines=lines)
    parents = {
        str(state): [str(other) for other in others if other != state]
        for state, others in enumerate(chain.predecessors)
    }
    return Drawing(boxes, parents, lit=[str(state) for state in lit])
