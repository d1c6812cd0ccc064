"""A chain in the long run: its stationary distributions, its mean return times, and its classes of states."""

from collections.abc import Sequence

from probtui.core.base.algebra.closed_forms import infinity
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.base.words import counted, listed
from probtui.core.derivation.chains import balance, state_classes
from probtui.core.derivation.chains.unknowns import SHOWN_STATES, state_name, state_names, state_set
from probtui.core.document.answers import Display, Item, Json, Listing, Numbers
from probtui.core.document.step import Step
from probtui.core.inference.communication import CommunicatingClass, communicating_classes
from probtui.core.inference.markov_chain import Chain
from probtui.core.inference.stationary import ClosedClass, closed_classes, unbalanced_pair
from probtui.core.methods.chain_setting import Setting, what_a_state_is
from probtui.core.probability.conditional import Row
from probtui.core.probability.variable import labels, worlds

_SUMMED_CLASSES = 4  # in the working; they show the pattern
_ON_REDUCIBLE = "Whether it is reversible is asked only of an irreducible chain."


def stationary_distribution(setting: Setting) -> Numbers:
    """If the chain has several closed classes, one distribution for each."""
    chain, name = setting.chain, ", ".join(setting.asked)
    classes = closed_classes(chain, setting.mode)
    has_several = len(classes) > 1
    rows = []
    for number, closed in enumerate(classes, 1):
        for key, chances in _grouped(setting, closed).items():
            rows.append(Row((f"class {number}", *key) if has_several else key, total(chances) if chances else 0))

    def steps() -> list[Step]:
        summed = classes[:_SUMMED_CLASSES] if len(chain.variables) > len(setting.asked) else []
        sums = [balance.summed_out(name, _grouped(setting, closed)) for closed in summed]
        return [*balance.derive(chain, classes), *sums]

    return Numbers(
        title=setting.titled(f"stationary {name}"),
        columns=["class", *setting.asked] if has_several else list(setting.asked),
        rows=rows,
        notes=[*_notes(chain, classes), *setting.notes(row.value for row in rows)],
        working=setting.working(steps),
    )


def _grouped(setting: Setting, closed: ClosedClass) -> dict[tuple[str, ...], list[Number]]:
    """The chances of the class's states, by their values of the variables asked about."""
    chain = setting.chain
    names = [variable.name for variable in chain.variables]
    positions = [names.index(name) for name in setting.asked]
    asked = [chain.variables[position] for position in positions]
    groups: dict[tuple[str, ...], list[Number]] = {labels(asked, world): [] for world in worlds(asked)}
    for state in closed.states:
        groups[tuple(chain.keys[state][position] for position in positions)].append(closed.distribution[state])
    return groups


def _notes(chain: Chain, classes: Sequence[ClosedClass]) -> list[str]:
    notes = []
    if len(classes) > 1:
        sets = listed(state_set(chain, closed.states) for closed in classes)
        notes.append(
            f"There are several stationary distributions, as it never leaves any of {sets}. "
            "Each mixture of these is one too."
        )
    for period in sorted({closed.period for closed in classes}):
        if period > 1:
            notes.append(
                f"The chain is periodic, with period {period}: "
                "this is its long-run average, but it need not settle there."
            )
    return notes


def return_times(setting: Setting) -> Numbers:
    """For every state, the expected number of steps until the chain is in it again."""
    chain, classes = setting.chain, closed_classes(setting.chain, setting.mode)
    recurrent = {state: closed.distribution[state] for closed in classes for state in closed.states}
    shares = [recurrent.get(state, 0) for state in range(chain.size)]
    times = [infinity() if share == 0 else quotient(1, share) for share in shares]
    notes = []
    if transient := [state for state in range(chain.size) if state not in recurrent]:
        notes.append(f"It is infinite for {state_names(chain, transient)}, as the chain may never return there.")
    return Numbers(
        title=setting.titled(f"time to return to {', '.join(setting.asked)}"),
        columns=[variable.name for variable in chain.variables],
        rows=list(map(Row, chain.keys, times)),
        display=Display(bars=False),
        notes=[*notes, *setting.notes(times)],
        working=setting.working(lambda: [*balance.derive(chain, classes), balance.reciprocals(chain, shares, times)]),
    )


def classes_of_states(setting: Setting) -> Listing:
    chain, classes = setting.chain, communicating_classes(setting.chain)
    is_irreducible = len(classes) == 1
    periodic = [found for found in classes if found.period > 1]
    distribution = closed_classes(chain, setting.mode)[0].distribution if is_irreducible else None
    broken = unbalanced_pair(chain, distribution) if distribution else None

    def steps() -> list[Step]:
        last = [state_classes.detailed_balance(chain, distribution, broken)] if distribution else []
        return [*state_classes.derive(chain, classes), *last]

    rows = [
        Item((state_set(chain, found.states), state_classes.kind_of(found), str(found.period or "none")))
        for found in classes
    ]
    notes = [what_a_state_is(chain)] if len(chain.variables) > 1 else []
    notes += [_on_reducibility(chain, classes), _on_periods(chain, periodic)]
    notes.append(_on_reversal(setting, broken) if is_irreducible else _ON_REDUCIBLE)
    graph = state_classes.state_graph(chain, classes)
    return Listing(
        title=setting.titled(f"classes {', '.join(setting.asked)}"),
        columns=["class", "kind", "period"],
        rows=rows,
        groups=[[chain.names[state] for state in found.states] for found in classes],
        display=Display(bars=False, most_rows=4 * SHOWN_STATES),
        figures=[graph] if graph else [],
        notes=[*notes, *setting.notes(())],
        working=setting.working(steps),
        fields={
            "classes": [_as_json(chain, found) for found in classes],
            "irreducible": is_irreducible,
            "aperiodic": not periodic,
            "reversible": broken is None if is_irreducible else None,
        },
    )


def _on_reducibility(chain: Chain, classes: Sequence[CommunicatingClass]) -> str:
    if len(classes) == 1:
        return "The chain is irreducible: every state leads to every other."
    closed = next(found for found in classes if found.is_recurrent)
    other = next(found for found in classes if found is not closed)
    source, target = (state_name(chain, found.states[0]) for found in (closed, other))
    return f"The chain is not irreducible: no path leads from {source} to {target}."


def _on_periods(chain: Chain, periodic: Sequence[CommunicatingClass]) -> str:
    if not periodic:
        return "It is aperiodic: no class has a period above 1."
    state, steps = state_name(chain, periodic[0].states[0]), counted(periodic[0].period, "step")
    return f"It is not aperiodic: it can return to {state} only in a multiple of {steps}."


def _on_reversal(setting: Setting, broken: tuple[int, int] | None) -> str:
    if not broken:
        return "It is reversible: detailed balance holds between every two states."
    has_parameters = any(table.cells.symbolic for table in setting.tables)
    unless = ", unless the parameters have special values" if has_parameters else ""
    return f"It is not reversible{unless}: detailed balance fails between {state_names(setting.chain, broken)}."


def _as_json(chain: Chain, found: CommunicatingClass) -> Json:
    states = [chain.names[state] for state in found.states]
    return {"states": states, "recurrent": found.is_recurrent, "period": found.period or None}
