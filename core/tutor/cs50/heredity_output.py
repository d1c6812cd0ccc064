"""Marking what heredity.py printed. A bug is named only if it gives every figure, to the last digit."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from probtui.core.base.numbers import as_float
from probtui.core.base.words import listed, spelled
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.formats.program_output import HEREDITY_LABELS, Figures
from probtui.core.inference.posteriors import posteriors
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import COPIES, HAS_TRAIT, NO_TRAIT, Family, gene, trait
from probtui.core.probability.events import Is
from probtui.core.tutor.cs50.heredity_bugs import buggy_joints
from probtui.core.tutor.cs50.report import (
    MOST_TABLE_ROWS,
    Bug,
    Comparison,
    Findings,
    coarseness,
    not_numbers,
    places_of,
    rounding_margin,
)

Program = Callable[[str], Sequence[float]]  # what it prints for a person, in the order of HEREDITY_LABELS
Scaling = Callable[[Sequence[float]], Sequence[float]]  # what `normalize` does to one distribution

_GENES = len(COPIES)  # figures of each person; those of the trait follow
_DISTRIBUTIONS = {"gene": HEREDITY_LABELS[:_GENES], "trait": HEREDITY_LABELS[_GENES:]}
_MOST_DIAGNOSED_PEOPLE = 20  # the course's program enumerates, and would never finish a larger family
_MOST_PEOPLE_IN_A_LINE = 6  # of a suggested joint(…)


def mark_heredity(family: Family, people: Mapping[str, Figures]) -> Findings:
    printed = [figure for figures in people.values() for figure in figures.values()]
    margin = rounding_margin(printed)
    findings = Findings(comparisons=list(_compared(family, people, margin)))
    findings.tables.append(_table(findings.comparisons, places_of(printed)))
    findings.compare_names(family.people, people)
    findings.faults += not_numbers(findings.comparisons)
    known = {name: figures for name, figures in people.items() if name in family.people}
    off = [each for each in findings.comparisons if each.printed and not each.holds]
    if off:
        if not findings.blame(coarseness(printed) or _fitting_bugs(family, known, margin), "Likely bug: "):
            was_tried = len(family.people) <= _MOST_DIAGNOSED_PEOPLE
            why = "No single usual bug gives these figures." if was_tried else "The family is too large to try bugs on."
            findings.faults += [why, *_symptoms(family, known, off, margin)]
        findings.advice.append(_advice(family))
    return findings


def _events(name: str) -> list[Is]:
    genes = [Is.state(gene(name), copies) for copies in (2, 1, 0)]
    return [*genes, Is.state(trait(name), HAS_TRAIT), Is.state(trait(name), NO_TRAIT)]


def _compared(family: Family, people: Mapping[str, Figures], margin: float) -> Iterator[Comparison]:
    found = posteriors(family.network, family.evidence, "float")
    for name in family.people:
        values = [*reversed(found[gene(name).name]), *found[trait(name).name]]
        for label, right in zip(HEREDITY_LABELS, map(as_float, values)):
            figure = people.get(name, {}).get(label)
            yield Comparison((name, label), figure, right, figure is not None and abs(figure.value - right) <= margin)


def _table(comparisons: Sequence[Comparison], places: int) -> Grid:
    """A row for each person, and beneath it the right value of each figure that is off."""
    width = len(HEREDITY_LABELS)
    people = [comparisons[start : start + width] for start in range(0, len(comparisons), width)]
    if len(people) > MOST_TABLE_ROWS:
        people.sort(key=lambda person: all(each.holds for each in person))
    rows: list[list[Cell]] = []
    for person in people[:MOST_TABLE_ROWS]:
        rows.append([person[0].key[0], *(each.cell for each in person)])
        if not all(each.holds for each in person):
            rights = ["" if each.holds else f"→ {each.right:.{places}f}" for each in person]
            rows.append([Marked("should be", "dim"), *rights])
    header = ["", "2 copies", "1 copy", "0 copies", "trait", "no trait"]
    return Grid(header, rows, len(people[MOST_TABLE_ROWS:]))


# What a program with each bug prints


def _fitting_bugs(family: Family, people: Mapping[str, Figures], margin: float) -> Iterator[Bug]:
    def prints_the_same(program: Program, name: str) -> bool:
        values = dict(zip(HEREDITY_LABELS, program(name)))
        return all(abs(figure.value - values[label]) <= margin for label, figure in people[name].items())

    if len(family.people) <= _MOST_DIAGNOSED_PEOPLE:
        for bug, program in _buggy_programs(family):
            if all(prints_the_same(program, name) for name in people):
                yield bug


def _buggy_programs(family: Family) -> Iterator[tuple[Bug, Program]]:
    def summed(network: BayesNet, evidence: Sequence[Is], name: str) -> list[float]:
        return [_weight(network, [*evidence, event]) for event in _events(name)]

    def normalised(program: Program, genes: Scaling = _scaled, traits: Scaling = _scaled) -> Program:
        def printed(name: str) -> list[float]:
            sums = program(name)
            return [*genes(sums[:_GENES]), *traits(sums[_GENES:])]

        return printed

    for joint in buggy_joints(family):
        yield Bug(joint.name, joint.said), normalised(partial(summed, joint.network, family.evidence))
    sums = partial(summed, family.network, family.evidence)
    said = "`normalize` must divide {} by its sum, and store the result in `probabilities`."
    yield Bug("not-normalised", said.format("each distribution")), sums
    yield Bug("not-normalised", said.format("the trait's distribution, too,")), normalised(sums, traits=list)
    yield Bug("not-normalised", said.format("the gene's distribution, too,")), normalised(sums, genes=list)
    said = "`normalize` takes the sum again after changing some of its terms. Take it once, before dividing."
    yield Bug("normalised-in-place", said), normalised(sums, _scaled_in_place, _scaled_in_place)
    said = "`update` assigns p, so only the last joint probability is kept. It must add: `+= p`."
    yield Bug("update-assigns", said), normalised(partial(_last_joints, family))
    said = "The known traits are not used: assignments that contradict them must be skipped."
    yield Bug("ignored-evidence", said), partial(summed, family.network, ())


def _weight(network: BayesNet, events: Sequence[Is]) -> float:
    return as_float(Problem(network, events).solve("float").item())


def _scaled(weights: Sequence[float]) -> list[float]:
    return [weight / sum(weights) if sum(weights) else math.nan for weight in weights]


def _scaled_in_place(weights: Sequence[float]) -> list[float]:
    scaled = list(weights)
    for at in range(len(scaled)):
        scaled[at] = _scaled(scaled)[at]
    return scaled


def _last_joints(family: Family, name: str) -> list[float]:
    """The course's loops go from small sets to large, so they end with one copy each, and the trait if it may be."""
    last = {}
    for other, person in family.people.items():
        last[gene(other)] = Is.state(gene(other), 1)
        last[trait(other)] = Is.state(trait(other), NO_TRAIT if person.trait is False else HAS_TRAIT)
    worlds = [last | {event.variable: event} for event in _events(name)]
    return [_weight(family.network, [*world.values(), *family.evidence]) for world in worlds]


# Where no bug fits


def _symptoms(family: Family, people: Mapping[str, Figures], off: Sequence[Comparison], margin: float) -> list[str]:
    names = dict.fromkeys(each.key[0] for each in off)
    symptoms = ["Everyone is off." if len(names) == len(family.people) else f"Off: {listed(names)}."]
    unscaled = []
    for name, figures in people.items():
        for kind, labels in _DISTRIBUTIONS.items():
            total = sum(figures[label].value if label in figures else math.nan for label in labels)
            if abs(total - 1) > len(labels) * margin:
                unscaled.append(f"{name}'s {kind} ({total:.4g})")
    if unscaled:
        symptoms.append(f"These do not sum to 1, so look at `normalize`: {listed(unscaled, most=4)}.")
    elif all(each.printed and math.isfinite(each.printed.value) for each in off):
        symptoms.append("The distributions sum to 1, so look at `joint_probability` and `update`.")
    return symptoms


def _advice(family: Family) -> str:
    walk = "`goto` with the same assignment shows each person's factors."
    if len(family.people) > _MOST_PEOPLE_IN_A_LINE:
        return f"`joint(…)` gives what `joint_probability` should return, and {walk}"
    events = []
    for name, person in family.people.items():
        copies = 1 if person.parents or person.trait else 0
        shown = "true" if person.trait else "false"
        events += [f"{spelled(gene(name).name)}={copies}", f"{spelled(trait(name).name)}={shown}"]
    return f"Compare your `joint_probability` with `joint({', '.join(events)})`; {walk}"
