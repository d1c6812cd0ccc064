"""How a model in time meets ordinary commands: it is unrolled as far as each line needs."""

from collections.abc import Iterator, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import Template
from probtui.core.probability.events import mentioned
from probtui.core.probability.observations import UNKNOWN, Observations
from probtui.core.probability.variable import split_time
from probtui.sessions.language.spellings import with_index
from probtui.sessions.language.tokens import Token
from probtui.sessions.state import State

SHORT = 400  # steps; up to here an unrolled network is quick, and can be shown whole


def times_mentioned(tokens: Sequence[Token]) -> Iterator[int]:
    """Each time that a line names, counting to the end of `X[3..] = [a, b]` and of `steps=10`."""
    signs = [token.sign for token in tokens] + [""]
    for place, token in enumerate(tokens):
        if timed := split_time(with_index(token.text) or token.text):
            yield timed[1]
        if token.kind != "number" or not token.text.isdigit() or place < 2:
            continue
        time, name = int(token.text[:15]), tokens[place - 2]
        if signs[place - 1] in ("[", "{") and name.kind in ("word", "string") and name.sign != "in":
            yield time
            if signs[place + 1] == ".." and "=" in signs[place:]:
                opened = signs.index("=", place)
                closed = signs.index("]", opened) if "]" in signs[opened:] else opened
                yield time + signs[opened:closed].count(",")


def covering(template: Template, evidence: Observations, last: int = 0) -> BayesNet:
    times = (template.time_of(variable) or 0 for variable in mentioned(evidence.others))
    return template.unrolled(max(last, evidence.last_time, *times))


def widened(state: State, tokens: Sequence[Token]) -> BayesNet:
    if not state.template:
        return state.network
    wider = covering(state.template, state.evidence, max(times_mentioned(tokens), default=0))
    return wider if len(wider) > len(state.network) else state.network


def for_editing(state: State, tokens: Sequence[Token]) -> State:
    """With the template in place of the network. Time starts wherever the first table is given."""
    template = state.template
    if not template:
        return state
    times = set(times_mentioned(tokens))
    is_table = any(token.sign == "(" for token in tokens) or any(token.sign == ":=" for token in tokens)
    if is_table and len(times) == 1 and times != {template.start} and not template.has_first_table:
        template = template.starting_at(times.pop())
        _refuse_earlier_evidence(template, state.evidence)
    return state._replace(template=template, network=template.network)


def _refuse_earlier_evidence(template: Template, evidence: Observations) -> None:
    times = [template.time_of(variable) for variable in mentioned(evidence.others)]
    if any((states[: template.start] != UNKNOWN).any() for states in evidence.series.values()) or any(
        time is not None and time < template.start for time in times
    ):
        raise ProbError(f"time cannot start at {template.start}, since an earlier time is observed", "`retract` first")


def with_template(state: State, network: BayesNet) -> State:
    """After an edit of the template. Evidence stays, where its variables still have the same states."""
    template = Template(network, state.template.start if state.template else 0)
    evidence = state.evidence.within(template.names.includes)
    return state._replace(template=template, network=covering(template, evidence), evidence=evidence)
