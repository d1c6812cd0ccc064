"""Working out an Overview. It imports the engine, so the app loads it only after its first paint."""

from functools import lru_cache

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.posteriors import Posteriors, answerable, posteriors
from probtui.core.inference.queries import probability
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.sessions.state import State
from probtui.sessions.views.overview import SHOWN_STEPS, Overview
from probtui.sessions.views.worlds import fact_worlds


def overview(state: State, mode: Mode) -> Overview:
    """As much as can be known. A model that is half typed shows the variables that are complete."""
    blank = Overview.blank(state)
    try:
        if blank.later:
            return blank._replace(posteriors=_smoothed(state), priors=_priors(blank.state.network))
        if state.facts:
            facts = Facts(state.facts, state.network.variables)
            return Overview(state, worlds=fact_worlds(state.network, facts, (), state.evidence))
        network = answerable(state.network, state.evidence)
        if not network:
            return Overview(state, problem="The tables still lack rows." if state.network else "")
        found = posteriors(network, state.evidence, mode)
        if not state.evidence:
            return Overview(state, found)
        measured = any(table.is_measurement for table in network)  # a density is no probability
        return Overview(
            state, found, _priors(state.network), None if measured else probability(network, state.evidence, mode)
        )
    except ProbError as error:
        return blank._replace(problem=f"{error.message[0].upper()}{error.message[1:]}.")


def _smoothed(state: State) -> Posteriors:
    """The posteriors at the times shown, given the whole of a long sequence."""
    template, evidence = state.template, state.evidence
    if not template or evidence.others:
        raise ProbError("with so long a sequence and other evidence besides, ask with P(…)")
    series = {variable.name: states for variable, states in evidence.series.items()}
    found: Posteriors = {}
    for name in template.steps:
        chain = Chain(template, [name], series, evidence.last_time, exact=False)
        beliefs = chain.marginal(chain.smoothed[:SHOWN_STEPS], name).tolist()
        found |= {f"{name}[{time}]": belief for time, belief in enumerate(beliefs, template.start)}
        static = zip(chain.variables[len(chain.hidden) :], range(len(chain.hidden), len(chain.shape)))
        found |= {variable.name: chain.marginal_at(chain.smoothed[0], axis)[0].tolist() for variable, axis in static}
    return found


@lru_cache(maxsize=1)
def _priors(network: BayesNet) -> Posteriors:
    try:
        return posteriors(answerable(network, ()), (), "float")
    except ProbError:  # only the evidence made it tractable
        return {}
