"""Whether standing evidence can hold. It is asked at every `observe`, so each kind of model has its quickest way."""

from collections.abc import Sequence
from contextlib import suppress

from probtui.core.base.errors import MissingRowError, TooLargeError
from probtui.core.inference import forward_backward
from probtui.core.inference.grounding import require_possible
from probtui.core.inference.guards import impossible, is_possible_alone, stays_possible
from probtui.core.models import facts
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.events import Event, mentioned
from probtui.core.probability.evidence import Likelihood, SoftEvidence
from probtui.core.probability.observations import Observations
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Condition, Standing


def refuse_contradiction(events: Sequence[Event]) -> None:
    """Two events that leave a variable no state. A later line would replace an earlier one, but these came together."""
    so_far = Observations()
    for event in events:
        for earlier in so_far.replaced_by(event):
            if not is_possible_alone([earlier, event]):
                raise impossible(BayesNet.of_blanks(event.variables), [earlier, event])
        so_far = so_far.with_event(event)


def refuse_impossible(model: Model, evidence: Standing, news: Sequence[Condition]) -> None:
    """The evidence was possible before the news."""
    observed = evidence.observed
    if isinstance(model, TemporalModel) and not model.names.has_continuous:
        evidence = _without_harmless(model, evidence)
    if model.has_propositions and isinstance(model, facts.Facts):
        _refuse_for_facts(model, evidence)
    elif not _is_plain(model, evidence) or not model.is_directed or not isinstance(model, NetworkModel):
        require_possible(model, evidence)
    elif isinstance(model, TemporalModel):
        _refuse_in_time(model, evidence)
    elif len(news) != 1 or not isinstance(news[0], Event):
        require_possible(model, evidence)
    elif not stays_possible(model.network, observed, news[0]):
        raise impossible(model.network, observed)


def _without_harmless(model: TemporalModel, evidence: Standing) -> Standing:
    """Without the reports and interventions that cannot make it impossible, for which no series need be unrolled."""
    observed = evidence.observed
    soft = tuple(item for item in evidence.soft if not _allows_every_state(item))
    has_zeros = any(part.cells.has_zero for table in model.network for part in table.parts())
    if soft or has_zeros or not observed.is_simple:
        return Standing(observed, soft, evidence.interventions)
    return Standing(observed, (), tuple(item for item in evidence.interventions if observed.about(item.variable)))


def _allows_every_state(report: SoftEvidence) -> bool:
    return isinstance(report, Likelihood) and all(ratio != 0 for ratio in report.ratios)


def _is_plain(model: Model, evidence: Standing) -> bool:
    return not (evidence.soft or evidence.interventions or model.names.hands or model.names.has_continuous)


def _refuse_for_facts(model: "facts.Facts", evidence: Standing) -> None:
    model.require_events_alone(Query().under(evidence))
    model.require_possible(tuple(evidence.observed))


def _refuse_in_time(model: TemporalModel, evidence: Standing) -> None:
    """Wherever that can be told. If it cannot, the first query will."""
    observed = evidence.observed
    parts = [part for table in model.network for part in table.parts()]
    is_plain = observed.is_simple and all(is_possible_alone(observed.about(v)) for v in mentioned(observed.others))
    if is_plain and not any(part.cells.has_zero for part in parts):
        return
    if not observed.others and not any(part.cells.symbolic for part in parts):
        series = {variable.name: states for variable, states in observed.series.items()}
        with suppress(MissingRowError, TooLargeError):
            forward_backward.Chain(model, (), series, observed.last_time, exact=False).refuse_impossible()
            return
    with suppress(TooLargeError):
        require_possible(model, evidence)
