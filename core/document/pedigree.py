"""A family as a figure: its people, what is written on each, and what travels along the lines between them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.graph import Graph, reach, reversed_graph
from probtui.core.document.generations import Parents, nuclear_families
from probtui.core.models.heredity import HAS_TRAIT, Family, gene, trait
from probtui.core.probability.events import separate
from probtui.core.probability.standing import Standing

MOST_DRAWN = 48  # people; more would not fit on the widest screen, even as bare names


class Supposed(NamedTuple):
    """What one assignment says of a person, with the factors for it. What do() has set has no factor."""

    copies: int
    has_trait: bool
    gene_factor: float | None
    trait_factor: float | None
    report_factor: float | None = None  # of any soft evidence

    @property
    def factors(self) -> list[float]:
        return [factor for factor in (self.gene_factor, self.trait_factor, self.report_factor) if factor is not None]


class Member(NamedTuple):
    name: str
    has_trait: bool | None = None  # as far as it is known
    copies: int | None = None  # likewise
    marks: Sequence[str] = ()  # `do` or `soft`
    is_cut_off: bool = False  # from the parents, by do()
    supposed: Supposed | None = None
    posterior: Sequence[float] = ()  # of 0, 1 and 2 copies
    is_summed_out: bool = False
    is_lit: bool = False


class Message(NamedTuple):
    """On the line between a person and a nuclear family. In a loop it is about several people, and has no shares."""

    shares: Sequence[float] | None
    is_to_person: bool
    is_sent_now: bool


class Pedigree(NamedTuple):
    parents: Graph
    members: Mapping[str, Member]
    centre: str  # of the part that is drawn, where the whole does not fit
    size: int  # of the whole family
    selected: str | None = None
    with_more_kin: Collection[str] = ()  # than are drawn
    messages: Mapping[tuple[Parents, str], Message] = {}

    def part(self, most: int) -> "Pedigree":
        """At most so many people, or else one child with its parents."""
        parents, with_more_kin = _nearest(self.parents, self.centre, most)
        members = {name: self.members[name] for name in parents}
        return self._replace(parents=parents, members=members, with_more_kin={*self.with_more_kin, *with_more_kin})


def pedigree_of(family: Family, evidence: Standing, centre: str, selected: str | None = None) -> Pedigree:
    """The people nearest to the centre, with what is known of them."""
    everyone = {name: person.parents for name, person in family.people.items()}
    parents, with_more_kin = _nearest(everyone, centre, MOST_DRAWN)
    fixed = {do.variable: do.state for do in evidence.interventions if do.state is not None}
    observed, _ = separate(list(evidence.observed))
    known = {**observed, **fixed}
    doubted = {soft.variable for soft in evidence.soft}
    members = {}
    for name in parents:
        own = {gene(name), trait(name)}
        marks = [mark for mark, variables in (("do", fixed), ("soft", doubted)) if own.intersection(variables)]
        has_trait = known[trait(name)] == HAS_TRAIT if trait(name) in known else None
        members[name] = Member(name, has_trait, known.get(gene(name)), marks, is_cut_off=gene(name) in fixed)
    return Pedigree(parents, members, centre, len(everyone), selected, with_more_kin)


def with_posteriors(pedigree: Pedigree, posteriors: Mapping[str, Sequence[float]]) -> Pedigree:
    """`posteriors` are by the names of variables."""
    members = {
        name: member._replace(posterior=tuple(posteriors.get(gene(name).name, ())))
        for name, member in pedigree.members.items()
    }
    return pedigree._replace(members=members)


def _nearest(parents: Graph, centre: str, most: int) -> tuple[Graph, set[str]]:
    """The nearest kin, and those of them whose parents, partners or children are left out.

    A child comes with both parents or with neither, since one alone would mean that the other is unknown.
    """
    if len(parents) <= most:
        return parents, set()
    children = reversed_graph(parents)
    shown = {centre}
    for name in reach([centre], lambda name: [*parents[name], *children[name]]):
        grown = shown | {name, *parents[name]}
        if len(grown) <= most and shown.intersection([name, *parents[name]]):
            shown = grown
    part = {name: own if shown.issuperset(own) else () for name, own in parents.items() if name in shown}
    with_more_kin = set()
    for couple, offspring in nuclear_families(parents).items():
        left_out = [child for child in offspring if not part.get(child)]
        if left_out:
            with_more_kin.update(shown.intersection([*couple, *left_out]))
    return part, with_more_kin


class Totals(NamedTuple):
    """One person's running totals: for 0, 1 and 2 copies, and then with the trait and without it."""

    values: Sequence[float]
    increased: Collection[int] = ()  # the places to which this assignment was added


class AssignmentStage(NamedTuple):
    pedigree: Pedigree
    heading: str  # of the totals
    totals: Mapping[str, Totals]
    full_bar: float  # the total that fills a bar
    joint: float | None = None  # of the assignment on the people
    is_normalised: bool = False
    kind: str = "assignment"


class PeelingStage(NamedTuple):
    pedigree: Pedigree
    route: str = ""  # from whom to whom the message of this frame goes
    shares: Sequence[float] | None = None
    kind: str = "peeling"
