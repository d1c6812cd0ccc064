"""The Network pane's boxes: bars that stay when a state is observed, so that another can be chosen."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.errors import TooLargeError
from probtui.core.document import graph_views, histogram, readings
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.pictures import MOST_BARS, missing_text, network_drawing, shown_states
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.joint import Joint, JointPart
from probtui.core.probability.cpd import CPD
from probtui.core.probability.draws import DrawTable, hand_with
from probtui.core.probability.events import separate
from probtui.core.probability.variable import Variable
from probtui.sessions.views.overview import FOR_THIS_QUESTION, Overview
from probtui.tui.render.drawing import strokes
from probtui.tui.render.graphs.marks import HIDDEN_MARK, SUPPOSED_MARK, soft_words
from probtui.tui.render.spans import Line

if TYPE_CHECKING:  # the first paint does not wait for it
    from probtui.core.document.layout import Rectangle

_MOST_DRAWS_WITH_EVERY_ARROW = 4
_MISSING_MARK = "?"  # on a box whose table lacks rows


class Picture(NamedTuple):
    """The pane's drawing, and where each variable's box is in it."""

    lines: list[Line]
    boxes: dict[str, "Rectangle"]
    width: int
    shows_states: bool  # of the selected variable


def joint_of(network: BayesNet, name: str) -> Joint | None:
    """The joint table in which the variable was typed, while no part of that is replaced."""
    table = network[name]
    return table.source if isinstance(table, JointPart) and table.source.is_whole_in(network.tables) else None


def drawn_parents(network: BayesNet, name: str) -> Sequence[str]:
    """Within a joint table nobody typed an arrow: those of the chain rule are only how it is stored."""
    table = network[name]
    if not network.is_directed:
        return network.parents(name)
    if isinstance(table, DrawTable) and _is_in_long_deal(network, name):
        return [parent.name for parent in table.earlier[-1:] or table.choosers]
    return () if joint_of(network, name) else network.parents(name)


def _is_in_long_deal(network: BayesNet, name: str) -> bool:
    """Many draws without replacement are shown as a chain: an arrow from each to all the later ones would hide them."""
    hand = hand_with(network.names.hands, network[name].variable)
    return hand is not None and not hand.urn.replaces and len(hand.draws) > _MOST_DRAWS_WITH_EVERY_ARROW


def lacks_rows(table: CPD) -> bool:
    """A decision needs no numbers, and a utility no probabilities."""
    return table.role == "chance" and bool(table.missing_rows)


def _blank_reading(table: CPD) -> "readings.Reading | None":
    """None for a variable that has a bar for each state's chance."""
    if table.role in ("chance", "factor") and not table.variable.is_continuous:
        return None
    return readings.blank_reading(table)


def outline(network: BayesNet, names: Sequence[str]) -> Drawing:
    """What is laid out. It knows no evidence and no numbers, so the boxes stay still when those change."""
    drawing = network_drawing(network, (), {}, names)
    boxes = {}
    for name, box in drawing.boxes.items():
        states = () if box.role == "factor" else network[name].variable.states
        longest = sorted(states, key=len)[-MOST_BARS:]  # any of them may come to be the likeliest
        tag = f"{_MISSING_MARK} {box.tag}".strip() if lacks_rows(network[name]) else box.tag
        bars = [(state, None) for state in longest]
        boxes[name] = box._replace(
            bars=bars, omitted=len(states) - len(longest), tag=tag, reading=_blank_reading(network[name])
        )
    parents = {name: [each for each in drawn_parents(network, name) if each in boxes] for name in boxes}
    return drawing._replace(boxes=boxes, parents=parents)


def _undirected(overview: Overview, fixed: Collection[str]) -> "graph_views.Undirected | None":
    """None if the arrows are to be drawn, as they also are once an edit has made the moral graph too large."""
    model, view = overview.state.model, overview.state.notebook.view
    if model.is_directed and view == "graph":
        return None
    try:
        return graph_views.undirected(model, overview.network, view, frozenset(fixed))
    except TooLargeError:
        return None if model.is_directed else graph_views.undirected(model, overview.network, "factors")


class LiveBoxes:
    """What an overview says of each variable."""

    def __init__(self, overview: Overview) -> None:
        self.overview = overview
        evidence = overview.evidence
        observed, compound = separate(evidence.observed)
        self.fixed = {item.variable.name: item.state for item in evidence.interventions if item.state is not None}
        self.chosen = {variable.name: state for variable, state in observed.items()} | self.fixed
        self.chosen |= dict.fromkeys(overview.measured, 0)
        self.hidden = overview.hidden
        self.soft = soft_words(evidence)
        for event in compound:
            for variable in event.variables:
                self.soft.setdefault(variable.name, ["restricted"])
        self.undirected = _undirected(overview, self.fixed)
        self.drawn: BayesNet = self.undirected or overview.network
        self.squares: Mapping[str, CPD] = self.undirected.sources if self.undirected else {}  # each one's table

    def legend(self) -> list[str]:
        network = self.overview.network
        legend = [f"{strokes.ADDED_MARK * 2} added"] if self.undirected and self.undirected.added else []
        if any(self.overview.is_supposed(network[name].variable) for name in self.chosen if name in network):
            legend.append(f"{SUPPOSED_MARK} {FOR_THIS_QUESTION}")
        if not self.undirected and any(network.parents(name) for name in self.fixed if name in network):
            legend.append(f"{strokes.CUT_MARK} cut by do()")
        if not self.undirected and any(_is_in_long_deal(network, hand.draws[0].name) for hand in network.names.hands):
            legend.append("each draw depends on all before")
        if any(name in network for name in self.hidden):
            legend.append(f"{HIDDEN_MARK} hidden")
        decisions = (name for name in self.overview.readings if network[name].role == "decision")
        if not self.undirected and any(map(network.parents, decisions)):
            legend.append("┄▷ known first")
        if self.soft:
            legend.append("○ partly known")
        return legend

    def filled(self, drawing: Drawing, selected: str | None) -> Drawing:
        """An outline with the evidence and the numbers in it."""
        tags = {name: box.tag.removeprefix(_MISSING_MARK).strip() for name, box in drawing.boxes.items()}
        boxes = {name: self.box(name, tag, name == selected) for name, tag in tags.items()}
        if self.undirected:
            return drawing._replace(boxes=boxes, added_edges=self.undirected.added)
        cut = [(parent, name) for name in self.fixed for parent in drawing.parents.get(name, ())]
        return drawing._replace(boxes=boxes, cut_edges=cut)

    def box(self, name: str, tag: str = "", is_selected: bool = False, most_bars: int = MOST_BARS) -> Box:
        table = self.drawn[name]
        if name in self.squares:
            return Box(name, tag=tag, role=table.role, is_selected=is_selected)
        variable, chosen = table.variable, self.chosen.get(name)
        reading = self.overview.readings.get(name) or _blank_reading(table)
        posterior = self.overview.posteriors.get(name, ())
        priors = self.overview.priors.get(name, ())
        if chosen is not None:
            posterior = [int(state == chosen) for state in range(variable.size)]
        states = shown_states(variable.size, posterior, most_bars)
        return Box(
            f"do({name})" if name in self.fixed and table.role == "chance" else name,
            [(variable.states[state], posterior[state] if posterior else None) for state in states],
            observed=chosen is not None,
            tag=" ".join([*self._remarks(variable), tag]).strip(),
            omitted=variable.size - len(states),
            priors=[priors[state] for state in states] if priors and posterior else (),
            chosen=None if chosen is None else variable.states[chosen],
            is_supposed=chosen is not None and self.overview.is_supposed(variable),
            lack="" if posterior else self._lack(table),
            role=table.role,
            reading=reading,
            is_hidden=name in self.hidden,
            is_choosable=True,
            is_selected=is_selected,
            histogram=histogram.Histogram.of(variable.states, posterior, priors) if variable.size > most_bars else None,
        )

    def _lack(self, table: CPD) -> str:
        if lacks_rows(table):
            return missing_text(table)
        return "no answer" if table.name in self.overview.reasons else ""

    def _remarks(self, variable: Variable) -> list[str]:
        marks = [_MISSING_MARK] if lacks_rows(self.drawn[variable.name]) else []
        if variable.name in self.overview.waiting:
            marks.append("waits")
        if variable.name in self.hidden:
            marks.append("hidden")
        return [*(f"○ {word}" for word in self.soft.get(variable.name, ())), *marks]
