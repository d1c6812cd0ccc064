"""What the panes show of a state: every posterior, the prior that it moved from, and P(evidence)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.numbers import Number
from probtui.core.document.figures import Grid
from probtui.sessions.state import State

SHOWN_STEPS = 400  # of a model in time; later observations still count


class Overview(NamedTuple):
    state: State
    posteriors: Mapping[str, Sequence[Number]] = {}
    priors: Mapping[str, Sequence[Number]] = {}
    weight: Number | None = None  # P(evidence)
    problem: str = ""
    worlds: Grid | None = None  # in place of posteriors, where there are only facts
    later: Sequence[str] = ()  # the observations after the last time shown

    @staticmethod
    def blank(state: State) -> "Overview":
        """With no numbers yet. Of a long sequence, only the beginning is shown."""
        template, evidence = state.template, state.evidence
        if not template or evidence.last_time < template.start + SHOWN_STEPS:
            return Overview(state)
        stop = template.start + SHOWN_STEPS
        shown = state._replace(network=template.unrolled(stop - 1), evidence=evidence.between(0, stop))
        return Overview(shown, later=evidence.between(stop, evidence.last_time + 1).summary())
