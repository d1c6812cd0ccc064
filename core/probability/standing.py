"""All that joins every query until it is retracted: observations, soft evidence and interventions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, replace
from typing import TypeAlias

from probtui.core.base.immutable import immutable
from probtui.core.probability.events import Event, as_membership, mentioned, separate
from probtui.core.probability.evidence import (
    Evidence,
    Intervention,
    Measurement,
    Measurements,
    SoftEvidence,
)
from probtui.core.probability.observations import Observations, at_time
from probtui.core.probability.variable import Variable

Condition: TypeAlias = Evidence | Intervention


@immutable(eq=True)
class Standing:
    """It never changes: `updated` and `without` make another."""

    observed: Observations = field(default_factory=Observations)
    soft: tuple[SoftEvidence, ...] = ()
    interventions: tuple[Intervention, ...] = ()

    @staticmethod
    def of(events: Iterable[Event]) -> "Standing":
        return Standing(Observations.of(events))

    def __iter__(self) -> Iterator[Condition]:
        yield from self.interventions
        yield from self.observed
        yield from self.soft

    def __len__(self) -> int:
        soft = sum(len(item) if isinstance(item, Measurements) else 1 for item in self.soft)
        return len(self.observed) + soft + len(self.interventions)

    def __bool__(self) -> bool:
        return bool(self.observed or self.soft or self.interventions)

    def summary(self) -> list[str]:
        """Each condition, but a long series by its times alone."""
        texts = [*map(str, self.interventions), *self.observed.summary()]
        for item in self.soft:
            texts += item.summary() if isinstance(item, Measurements) else [str(item)]
        return texts

    def horizon(self) -> Iterator[Variable]:
        """The variables that it speaks of; of a series, only the last."""
        for variable, states in self.observed.series.items():
            yield at_time(variable, len(states) - 1)
        yield from mentioned(self.observed.others)
        yield from (condition.variable for condition in (*self.soft, *self.interventions))

    def about(self, variable: Variable) -> list[Condition]:
        """The conditions on this variable alone. A measurement is on its own feature, not on the class."""
        found: list[Condition] = [*self.observed.about(variable)]
        for other in (*self.interventions, *self.soft):
            if isinstance(other, Measurements):
                found += other.about(variable)
            elif other.variable == variable:
                found.append(other)
        return found

    def replaced_by(self, new: Condition) -> list[Condition]:
        """What the new condition takes the place of. Only a set of states can stand beside soft evidence."""
        if isinstance(new, Intervention | Measurement):
            return self.about(new.variable)
        if not isinstance(new, Event):
            return [old for old in self.about(new.variable) if not isinstance(old, Event) or separate([old])[0]]
        membership = as_membership(new)
        if not membership:  # an interval takes the place of a value
            alone = self.about(new.variables[0]) if len(new.variables) == 1 else []
            return [old for old in alone if not isinstance(old, Event)]
        others = [old for old in self.about(membership.variable) if not isinstance(old, Event)]
        if len(membership.states) > 1:
            others = [old for old in others if isinstance(old, Intervention)]
        return [*self.observed.replaced_by(new), *others]

    def updated(self, news: Iterable[Condition]) -> "Standing":
        """With these conditions in place of what they replace. They all hold together, so none replaces another."""
        news = list(news)
        standing = self
        for new in news:
            for old in self.replaced_by(new):
                if not (isinstance(old, Event) and isinstance(new, Event)):  # an event takes the old one's place
                    standing = standing.without(old)
        for new in news:
            standing = standing._with(new)
        return standing

    def _with(self, new: Condition) -> "Standing":
        if isinstance(new, Event):
            return Standing(self.observed.with_event(new), self.soft, self.interventions)
        if isinstance(new, Intervention):
            return replace(self, interventions=(*self.interventions, new))
        return replace(self, soft=(*self.soft, new))

    def without(self, old: Condition) -> "Standing":
        if isinstance(old, Event):
            return replace(self, observed=self.observed.without_event(old))
        soft = [other for other in self.soft if other != old]
        if isinstance(old, Measurement):
            soft = [other.without(old) if isinstance(other, Measurements) else other for other in soft]
        interventions = tuple(other for other in self.interventions if other != old)
        return Standing(self.observed, tuple(filter(None, soft)), interventions)  # an empty series is dropped

    def with_measurements(self, series: Measurements) -> "Standing":
        """In place of all that was measured of its variable."""
        others = (
            item
            for item in self.soft
            if not isinstance(item, Measurement | Measurements) or series.time_of(item.variable) is None
        )
        return replace(self, soft=(*others, series) if series else tuple(others))

    def within(self, is_known: Callable[[Variable], bool]) -> "Standing":
        """Only what speaks of variables that the model still has."""
        return Standing(
            self.observed.within(is_known),
            tuple(soft for soft in self.soft if is_known(soft.variable)),
            tuple(intervention for intervention in self.interventions if is_known(intervention.variable)),
        )
