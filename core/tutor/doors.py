"""Why a set is no back door, or no front door."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from probtui.core.analysis.adjustment import Effect
from probtui.core.base.words import listed
from probtui.core.derivation.structure.doors import short_path


class Fault(NamedTuple):
    name: str
    said: str


def door_faults(effect: Effect, door: str, names: Collection[str] | None) -> list[str]:
    """What is wrong with a set that is offered as an answer, or with `none`. Any minimal set is right."""
    if door == "none":
        return [] if names is None else ["No set will do."]
    if names is None and door == "back" and not back_door_fault(effect, ()):
        return ["`none` says that no set will do. If you mean that there is nothing to adjust for, write {}."]
    if names is None:
        return [f"There is a {door} door."]
    for name in names:
        if name in effect.hidden:
            return [f"{name} is hidden."]
        if name in (*effect.causes, *effect.outcomes, *effect.given):
            return [f"{name} is part of the question."]
    find_fault = partial(back_door_fault if door == "back" else _front_door_fault, effect)
    fault = find_fault(names)
    if fault:
        return [fault.said]
    spare = [name for name in names if not find_fault(set(names) - {name})]
    return [f"That works, but it is not minimal: {spare[0]} can be left out."] if spare else []


def back_door_fault(effect: Effect, names: Collection[str]) -> Fault | None:
    """Why these are no back-door set, if they are not."""
    causes = listed(effect.causes, "or")
    for name in names:
        if name in effect.mediators:
            said = f"{name} is a mediator: to hold it fixed blocks the effect of {causes}."
            return Fault("adjusted-for-mediator", said)
        if name in effect.descendants:
            said = f"{name} is an effect of {causes}: to hold it fixed can open a collider."
            return Fault("adjusted-for-collider", said)
    path = effect.open_back_door(names)
    for triple in effect.adjusting_for(names).triples(path):
        if triple.kind == "collider":
            said = f"The collider {triple.middle} is opened, and with it the path {short_path(effect, path)}."
            return Fault("adjusted-for-collider", said)
    return _left_open(effect, path)


def _front_door_fault(effect: Effect, names: Collection[str]) -> Fault | None:
    path = effect.causal_path(avoiding=names)
    if path:
        return Fault("left-out", f"The causal path {short_path(effect, path)} goes round it.")
    inward = effect.adjusting_for(()).active_path(effect.causes, names)
    return _left_open(effect, inward or effect.way_out(names).active_path([*names], effect.outcomes))


def _left_open(effect: Effect, path: Sequence[str]) -> Fault | None:
    return Fault("back-door-open", f"The back-door path {short_path(effect, path)} is left open.") if path else None
