"""Every mistake that could be made in one query, whatever its model and its evidence."""

from collections.abc import Iterator, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, is_formula, product, total
from probtui.core.derivation.board import Board
from probtui.core.inference.grounding import ground
from probtui.core.methods import registry
from probtui.core.methods.asking import ask
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.facts import Facts
from probtui.core.models.heredity import Family
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.events import Event
from probtui.core.probability.evidence import Jeffrey, Likelihood, SoftEvidence
from probtui.core.probability.query import Query
from probtui.core.tutor.cs50.by_hand import heredity_mistakes
from probtui.core.tutor.mistakes.adjustments import wrong_adjustments
from probtui.core.tutor.mistakes.distributions import equally_likely, forgotten_coefficient
from probtui.core.tutor.mistakes.misreadings import misreadings
from probtui.core.tutor.mistakes.mistake import NEAR_MISS_DIGITS, Mistake, where_defined
from probtui.core.tutor.mistakes.potentials import potential_mistakes
from probtui.core.tutor.mistakes.probabilities import ProbabilityMistakes, not_normalised

_MOST_LOOPY_VARIABLES = 200  # on a larger network the rounds take too long for a guess


def possible_mistakes(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    """For a query whose answer is one number, the most telling first. None is worked out until it is asked for."""
    kinds = [misreadings(model, query, mode), wrong_adjustments(model, query, mode)]
    if isinstance(model, Family) and not model.is_edited and query.is_plain:
        kinds.append(heredity_mistakes(model, query.hard_part))
    kinds += [
        forgotten_coefficient(model, query, mode),
        _on_plain_events(model, query, mode),
        equally_likely(model, query, mode),
    ]
    return where_defined(*kinds)


def _on_plain_events(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    yield from _Diagnosis(model, query, mode)  # a generator, so that not even the grounding is done until it is needed


class _Diagnosis:
    """The query as plain events, among which a report stands for each piece of soft evidence."""

    def __init__(self, model: Model, query: Query, mode: Mode) -> None:
        self.original = model
        self.mode = mode
        self.model = model
        self.query = query.hard_part
        self.sources: dict[Event, SoftEvidence] = {}
        if not query.is_plain:
            grounded = ground(model, query, mode)
            self.model, self.query = grounded.model, grounded.conditional
            self.sources = {report.event: report.source for report in grounded.reports}
        factors = shown_network(self.model, query.horizon()) if model.is_directed else self.model.factorised(())
        self.board = Board(factors, mode)

    def __iter__(self) -> Iterator[Mistake]:
        return where_defined(
            potential_mistakes(self.board, self.query),
            self._filtered(),
            self._weighed_only(),
            ProbabilityMistakes(self.board, self.query, self._probability, self._describe),
            self._loopy(),
        )

    def _describe(self, event: Event) -> str:
        return str(self.sources.get(event, event))

    def _probability(self, events: Sequence[Event], given: Sequence[Event]) -> Number:
        """Jeffrey's rule is applied afresh, since the likelihoods of its report suit only the whole evidence."""
        jeffreys = {event: source for event, source in self.sources.items() if isinstance(source, Jeffrey)}
        if any(event in jeffreys for event in events):
            raise ProbError("a new belief is no event, and has no probability")
        evidence = tuple(jeffreys.get(event, event) for event in given)
        rows = ask(self.model, Query(tuple(events), evidence), self.mode).rows
        if len(rows) > 1:
            raise ProbError("the facts leave it open")
        return rows[0].value

    def _filtered(self) -> Iterator[Mistake]:
        model = self.original
        if not isinstance(model, TemporalModel):
            return

        def time(event: Event) -> int:
            variables = [self.sources[event].variable] if event in self.sources else event.variables
            return max(model.time_of(variable) or 0 for variable in variables)

        now = max(map(time, self.query.events))
        earlier = [event for event in self.query.evidence if time(event) <= now]
        if len(earlier) < len(self.query.evidence):
            said = "That is the filtered value, from the observations up to then. Smoothing uses the later ones too."
            yield Mistake("filtered-not-smoothed", self._probability(self.query.events, earlier), said, "Conditioning")

    def _weighed_only(self) -> Iterator[Mistake]:
        """Not normalised, with likelihoods as typed: a report has ratios above 1 divided by their sum."""
        likelihoods = [source.ratios for source in self.sources.values() if isinstance(source, Likelihood)]
        sums = [total(ratios) for ratios in likelihoods if any(not is_formula(each) and each > 1 for each in ratios)]
        if sums:
            joint = self._probability((*self.query.events, *self.query.evidence), ())
            yield not_normalised(self.board, self.query, product([joint, *sums]))

    def _loopy(self) -> Iterator[Mistake]:
        network = self.board.network
        if isinstance(self.model, Facts) or len(network) > _MOST_LOOPY_VARIABLES:
            return
        estimate = ask(self.board.model, Query.of(self.query), "float", registry.method("loopy")).value
        said = (
            "That is what loopy belief propagation gives, as in the library of CS50's lecture. "
            "Round a loop it is only an estimate."
        )
        yield Mistake("loopy", estimate, said, digits=NEAR_MISS_DIGITS)
