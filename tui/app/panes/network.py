"""The graph with live bars, and the table of the selected variable."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from probtui.core.base.words import spelled
from probtui.core.document.figures import Drawing
from probtui.core.document.pictures import WHOLE_DIAGRAM, neighbourhood, network_drawing, with_interventions
from probtui.core.document.step import Step
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.core.probability.cells import Index
from probtui.core.probability.events import Observed
from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import Select, Suggest
from probtui.tui.app.panes.diagram import DiagramView
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import blocks, diagram, probability_table
from probtui.tui.render.edges import CUT_MARK
from probtui.tui.render.marks import with_soft_marks
from probtui.tui.render.spans import Line, Span, gap, span, width, wrapped

_ENOUGH_NEIGHBOURS = 4  # make a first view worth seeing; the variable with the most might not fit
_MOST_LISTED_CHILDREN = 300  # beyond these, finding one by name is quicker than scrolling
_MOST_TABLES = 8  # of those whose cells a step uses; they share half of the pane


class _Graph(DiagramView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "app.search", "Find"),
        Binding("equals_sign", "observe", "Observe"),
    ]

    def __init__(self, pane: "NetworkPane") -> None:
        super().__init__(id="graph")
        self.pane = pane

    def redraw(self) -> None:
        self.pane.draw_graph()
        self.reveal_box(self.cursor)

    def pointed(self, link: Hashable) -> None:
        self.pane.draw_table()
        self.call_after_refresh(self.reveal_box, link)

    def chosen(self, link: Hashable) -> None:
        self.post_message(Select(str(link)))

    def action_observe(self) -> None:
        if self.cursor:
            self.post_message(Suggest(f"observe {spelled(str(self.cursor))}="))


class NetworkPane(Vertical):
    ALLOW_MAXIMIZE = True

    def __init__(self) -> None:
        super().__init__(id="network")
        self.overview = Overview()
        self.centre = ""  # of the neighbourhood, where the network is too large to draw whole
        # What the step in focus lights up.
        self.lit: Sequence[str] = ()
        self.edges: Sequence[tuple[str, str]] = ()
        self.cells: Sequence[tuple[str, Index]] = ()
        self.graph = _Graph(self)
        self.table = LineView(id="table")

    def compose(self) -> ComposeResult:
        yield self.graph
        yield self.table

    def update(self, overview: Overview) -> None:
        """Draw a new state, letting go of whatever its network no longer has."""
        self.overview = overview
        network = overview.network
        if self.centre not in network and network:
            self.centre = _first_centre(network)
        if self.graph.cursor not in network.tables:
            self.graph.cursor = None
        self.cells = [
            (name, index) for name, index in self.cells if name in network and len(index) == len(network[name].shape)
        ]
        self.draw_graph()
        self.draw_table()

    def select(self, name: str) -> None:
        self.graph.cursor = name
        self.centre = name
        self.update(self.overview)
        self.call_after_refresh(self.graph.reveal_box, name)

    def light(self, step: Step) -> None:
        network = self.overview.network
        self.lit = [name for name in step.variables if name in network]
        self.edges = step.edges
        self.cells = step.cells
        if self.lit and len(network) > WHOLE_DIAGRAM and self.centre not in self.lit:
            self.centre = self.lit[-1]
        self.update(self.overview)

    def draw_graph(self) -> None:
        model = self.overview.state.model
        title = self.overview.state.notebook.title
        network = self.overview.network
        is_small = len(network) <= WHOLE_DIAGRAM
        self.border_title = Content(span(f"Network · {title}" if title else "Network").text)
        self.border_subtitle = Content(span(self._subtitle(is_small)).text)
        if isinstance(model, Facts):
            self.border_title = "Facts"
            self.graph.show(list(blocks.draw([str(fact) for fact in model.facts], self.graph.room)))
        elif not network:
            self.graph.show([[span("Try `load train`.", "dim")]])
        elif is_small:
            self.graph.show_centred(self._diagram(list(network.tables)))
        else:
            self._draw_part(network)

    def _subtitle(self, is_small: bool) -> str:
        network = self.overview.network
        if not is_small:
            return f"{len(network):,} in all · / finds"
        if any(self._is_set(table.name) and table.parents for table in network):
            return f"{CUT_MARK} cut by do()"
        return ""

    def _fixed(self) -> Observed:
        interventions = self.overview.evidence.interventions
        return {setting.variable: setting.state for setting in interventions if setting.state is not None}

    def _is_set(self, name: str) -> bool:
        return any(variable.name == name for variable in self._fixed())

    def _draw_part(self, network: BayesNet) -> None:
        """Of a large network: the path that a step lights up, or else the neighbourhood of one variable."""
        path = [name for name in self.lit if name in network]
        if path and self.edges and len(self.lit) <= WHOLE_DIAGRAM:
            self.graph.show_centred(self._diagram(path))
            return
        names = neighbourhood(network, self.centre)
        has_every_neighbour = len(names) > len(network.neighbours(self.centre))
        if has_every_neighbour:
            lines = self._diagram(names)
            if max(map(width, lines)) <= self.graph.room:
                self.graph.show_centred(lines)
                return
        self.graph.show(self._neighbour_list(network))

    def _drawing(self, names: Sequence[str]) -> Drawing:
        evidence = self.overview.evidence
        drawing = network_drawing(self.overview.network, evidence.observed, self.overview.posteriors, names)
        drawing = with_interventions(with_soft_marks(drawing, evidence), self._fixed())
        return drawing._replace(lit=self.lit, lit_edges=self.edges)

    def _diagram(self, names: Sequence[str]) -> list[Line]:
        return diagram.draw(self._drawing(names), self.graph.room, self.size.height)

    def _neighbour_list(self, network: BayesNet) -> list[Line]:
        """The neighbourhood from top to bottom, for when its boxes cannot stand side by side."""
        parents = network.parents(self.centre)
        children = network.children[self.centre][:_MOST_LISTED_CHILDREN]
        is_cut = self._is_set(self.centre)
        lines = []
        for name in parents:
            corner = "╭" if name == parents[0] else "├"
            lines.append([span(f"  {corner}", "edge"), span("┄" if is_cut else "─", "edge"), *self._label(name)])
        if parents:
            lines.append([gap(2), _arrowhead("▼", is_cut)])
        lines.extend(diagram.draw(self._drawing([self.centre]), self.graph.room))
        for name in children:
            corner = "╰" if name == children[-1] else "├"
            lines.append([span(f"  {corner}", "edge"), _arrowhead("▶", self._is_set(name)), *self._label(name)])
        return lines

    def _label(self, name: str) -> Line:
        """A neighbour's name, with what is known of it."""
        evidence = self.overview.evidence
        drawing = network_drawing(self.overview.network, evidence.observed, {}, [name])
        box = with_interventions(with_soft_marks(drawing, evidence), self._fixed()).boxes[name]
        if name in self.lit:
            role = "lit"
        elif box.observed:
            role = "observed"
        else:
            role = "name"
        return [gap(1), span(box.title, role, name), *(span(f" {mark}", "dim") for mark in box.lines)]

    def draw_table(self) -> None:
        """The tables whose cells the step in focus uses, or else the selected variable's."""
        network = self.overview.network
        lit_cells: dict[str, set[Index]] = {}
        for name, index in self.cells:
            lit_cells.setdefault(name, set()).add(index)
        names = list(lit_cells)[:_MOST_TABLES]
        if not names and self.graph.cursor:
            names = [str(self.graph.cursor)]
        lines: list[Line] = []
        for name in names:
            lines.extend(probability_table.draw(network[name], lit_cells.get(name, ()), self.graph.room))
            if self._is_set(name):
                lines.extend(wrapped([span("Not used while do() sets it.", "note")], self.graph.room))
        self.table.display = bool(lines)
        self.table.show(lines, wide=True)


def _arrowhead(head: str, is_cut: bool) -> Span:
    return span(CUT_MARK, "bad") if is_cut else span(head, "edge")


def _first_centre(network: BayesNet) -> str:
    """The first variable with enough neighbours, or else the one with the most."""
    return max(network.tables, key=lambda name: min(len(network.neighbours(name)), _ENOUGH_NEIGHBOURS))
