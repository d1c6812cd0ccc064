"""The graph with live bars, and the table of the selected variable."""

from collections.abc import Collection, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical

from probtui.core.base.progress import Job
from probtui.core.document.pictures import WHOLE_DIAGRAM
from probtui.core.document.step import Step
from probtui.core.models import heredity
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.draws import stated_lines
from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.graph import GraphView, line_for
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.app.worker import Worker
from probtui.tui.lazy import front_end
from probtui.tui.render import blocks
from probtui.tui.render.graphs.boxes import Level, StateLink
from probtui.tui.render.panes import network_scene, probability_table
from probtui.tui.render.panes.network_boxes import LiveBoxes, Picture, drawn_parents, joint_of, lacks_rows
from probtui.tui.render.spans import Line, span, wrapped

if TYPE_CHECKING:  # the first paint does not wait for these
    from probtui.tui.render.panes.family_scene import FamilyScene
    from probtui.tui.render.panes.network_scene import Scene

_ENOUGH_NEIGHBOURS = 4  # make a first view worth seeing; the variable with the most might not fit
_MOST_TABLES = 8  # of those whose cells a step uses; they share half of the pane
_FEWEST_TABLE_ROWS = 5  # its rule, title, header and two rows; with less spare room it waits to be asked for
_SCENES_KEPT = 12  # of one graph, for each size and level of detail
_INVITATION = "No network yet. Click here or press Ctrl+N to add its first variable, or try `load train`."

_Structure = list[tuple[str, str, Sequence[str], Sequence[str], bool]]  # name, role, states, parents, if it lacks rows


class _Frame(NamedTuple):
    """What a layout is made for."""

    room: int
    rows: int
    level: Level | None


class _Table(LineView):
    overview = Overview()

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, StateLink):
            self.post_message(RunLine(line_for(self.overview, link)))


class NetworkPane(Vertical):
    ALLOW_MAXIMIZE = True
    kept_rows = 0  # beneath the drawing and the table, for controls

    def __init__(self) -> None:
        super().__init__(id="network")
        self.overview = Overview()
        # What the step in focus lights up.
        self.lit: Sequence[str] = ()
        self.edges: Sequence[tuple[str, str]] = ()
        self.cells: Sequence[tuple[str, Index]] = ()
        self.graph = GraphView()
        self.table = _Table(id="table")
        self.layouts = Worker()
        self._level: Level | None = None  # None for the fullest at which the whole network is in sight
        self._structure: _Structure = []
        self._scenes: dict[_Frame, Scene] = {}
        self._scene: Scene | FamilyScene | None = None
        self._awaited: _Frame | None = None
        self._picture = Picture([], {}, 0, shows_states=True)
        self._wants_table = False

    def compose(self) -> ComposeResult:
        yield self.graph
        yield self.table

    def update(self, overview: Overview) -> None:
        """Draw a new state, letting go of whatever its network no longer has."""
        network, live = overview.network, LiveBoxes(overview)
        if live.drawn is not self.graph.live.drawn:
            self._adopt(live.drawn)
        if overview.state.notebook.title != self.overview.state.notebook.title:
            self._level = None
        self.overview = self.table.overview = overview
        self.graph.live = live
        self.graph.cursor = self.graph.node
        self.lit = [name for name in self.lit if name in network]
        self.cells = [
            (name, index) for name, index in self.cells if name in network and len(index) == len(network[name].shape)
        ]
        self.draw()

    def _adopt(self, network: BayesNet) -> None:
        """The layouts last for as long as only the numbers change."""
        structure: _Structure = [
            (table.name, table.role, table.variable.states, drawn_parents(network, table.name), lacks_rows(table))
            for table in network
        ]
        has_changed_kind = network.is_directed != self.graph.live.drawn.is_directed
        if structure != self._structure or has_changed_kind or self._shows_pedigree:
            self._structure, self._scenes = structure, {}
            self._scene = self._awaited = None
        if network and self.graph.centre not in network:
            self.graph.centre = _first_centre(network)

    def select(self, name: str) -> None:
        if name in self.overview.network and (self.graph.cursor, self.graph.centre) != (name, name):
            self.graph.pointed(name)

    def light(self, step: Step) -> None:
        self.lit, self.edges, self.cells = step.variables, step.edges, step.cells
        lit = [name for name in self.lit if name in self.overview.network]
        if lit and self.graph.centre not in lit:
            self.graph.centre = lit[-1]
            if isinstance(self._scene, network_scene.Lens) and self.graph.cursor:
                self.graph.cursor = lit[-1]
        self.update(self.overview)

    def on_resize(self) -> None:
        self.draw()

    def on_unmount(self) -> None:
        self.layouts.cancel()

    def on_graph_view_moved(self, message: GraphView.Moved) -> None:
        if message.is_selection:
            self.graph.centre = self.graph.node or self.graph.centre
            self.draw()
            self.graph.reveal_box(self.graph.cursor)
        else:
            self._draw_titles()

    def on_graph_view_detail(self, message: GraphView.Detail) -> None:
        if self._scene is None:
            return
        levels = list(Level) if len(self.graph.live.drawn) <= network_scene.MOST_BOXES else [Level.DOTS, Level.BARS]
        place = levels.index(self._scene.level if self._level is None else self._level) + message.step
        if 0 <= place < len(levels):
            fitted = self._pedigree() or self._scenes.get(self._frame()._replace(level=None))
            self._level = None if fitted and fitted.level == levels[place] else levels[place]
            self.draw()
            self.call_after_refresh(self.graph.reveal_box, self.graph.cursor)

    def on_graph_view_toggle_table(self) -> None:
        self._wants_table = not self._wants_table
        self.draw_table()
        self._draw_titles()

    def draw(self) -> None:
        self.draw_graph()
        self.draw_table()
        self._draw_titles()

    def draw_graph(self) -> None:
        model = self.overview.state.model
        dots = None
        if model.has_propositions:
            self._picture = _words(list(blocks.draw([str(fact) for fact in model.facts], self.graph.room)))
        elif not self.overview.network:
            self._picture = _words(list(wrapped([span(_INVITATION, "dim")], self.graph.room)))
        elif current := self._current_scene():
            self._picture = current.paint(self.graph.live, self._focus())
            dots = current.dots if isinstance(current, network_scene.Lens) else None
        else:
            self._picture = _words([[span(f"Arranging {len(self.overview.network):,} variables…", "dim")]])
        self.graph.show_picture(self._picture, dots)

    def _focus(self) -> "network_scene.Focus":
        """What is selected and what is lit. In a factor graph, a lit edge goes through a square, which is lit too."""
        live = self.graph.live
        edges = live.undirected.through_factors(self.edges) if live.undirected else self.edges
        squares = [end for edge in edges for end in edge if end in live.squares]
        lit = list(dict.fromkeys([*self.lit, *squares]))
        return network_scene.Focus(self.graph.node, self.graph.centre, lit, edges)

    def _frame(self) -> _Frame:
        """The whole pane, whatever the table takes of it, so that a selection moves nothing."""
        return _Frame(
            self.size.width - self.graph.styles.scrollbar_size_vertical, self.size.height - self.kept_rows, self._level
        )

    def _pedigree(self) -> "FamilyScene | None":
        model, (room, rows, _) = self.overview.state.model, self._frame()
        if isinstance(model, BayesNet) or not isinstance(model, heredity.Family) or self.graph.live.undirected:
            return None
        pedigree: FamilyScene | None = front_end("render.panes.family_scene").family_scene(model, room, rows)
        return pedigree

    @property
    def _shows_pedigree(self) -> bool:
        return self._scene is not None and not isinstance(self._scene, network_scene.Scene)

    def _current_scene(self) -> "Scene | FamilyScene | None":
        """A large network is laid out beside the screen, and until then the last scene of it stays."""
        frame, network = self._frame(), self.graph.live.drawn
        if frame.room <= 0 or frame.rows <= 0:  # the pane is hidden
            return self._scene
        pedigree = self._pedigree() if self._level is None else None
        if pedigree:
            self._scene = pedigree
            return pedigree
        if frame not in self._scenes and len(network) <= WHOLE_DIAGRAM:
            self._keep(frame, network_scene.scene(network, *frame))
        if frame in self._scenes:
            self._scene = self._scenes[frame]
        elif frame != self._awaited:
            self._awaited = frame
            self.layouts.add(partial(self._lay_out, network, self._structure, frame))
        return self._scene

    def _lay_out(self, network: BayesNet, structure: _Structure, frame: _Frame, job: Job) -> None:
        """On the worker. While a window is being dragged, most sizes are out of date before their turn comes."""
        if structure is self._structure and frame == self._awaited:
            self.call_later(self._laid_out, structure, frame, network_scene.scene(network, *frame))

    def _laid_out(self, structure: _Structure, frame: _Frame, made: "Scene") -> None:
        if structure is self._structure:
            self._keep(frame, made)
            if frame == self._awaited:
                self._awaited = None
            self.draw()
            self.call_after_refresh(self.graph.reveal_box, self.graph.cursor)

    def _keep(self, frame: _Frame, made: "Scene") -> None:
        if len(self._scenes) >= _SCENES_KEPT:
            del self._scenes[next(iter(self._scenes))]
        self._scenes[frame] = made

    def draw_table(self) -> None:
        """The tables whose cells the step in focus uses, or else the selected variable's, if there is room to spare."""
        network, selected = self.overview.network, self.graph.node
        lit_cells: dict[str, set[Index]] = {}
        for name, index in self.cells:
            lit_cells.setdefault(name, set()).add(index)
        names = list(lit_cells)[:_MOST_TABLES]
        rows = self.size.height - self.kept_rows - len(self._picture.lines)
        if names or self._wants_table:
            rows = max(rows, self.size.height // 2)
        lines: list[Line] = []
        if not names and selected and rows >= _FEWEST_TABLE_ROWS and self._picture.boxes:
            names = [selected]
            if not self._picture.shows_states:
                lines = network_scene.card(self.graph.live, selected)
        for name in names:
            table = self.graph.live.squares.get(name) or network[name]
            lines.extend(self._table_lines(table, lit_cells.get(name, ())))
            if table.name in self.graph.live.fixed and table.role == "chance":
                lines.extend(wrapped([span("Not used while do() sets it.", "note")], self.graph.room))
        self.table.display = bool(lines)
        if lines:
            self.table.styles.max_height = rows
        self.table.show(lines, wide=True)

    def _table_lines(self, table: CPD, lit: Collection[Index]) -> list[Line]:
        network, room = self.overview.network, self.graph.room
        model = self.overview.state.model
        if not model.is_directed:
            return list(front_end("render.panes.node_tables").potentials(model, table.name, room))
        if table.role != "chance" or table.has_continuous:
            return list(front_end("render.panes.node_tables").draw(table, self.overview, room))
        joint, stated = joint_of(network, table.name), stated_lines(table, network.names.hands)
        lines = probability_table.draw_stated(stated, room)
        if joint and not lit:
            return [*lines, *probability_table.draw_joint(joint, room)]
        return lines if stated and table.is_wide else [*lines, *probability_table.draw(table, lit, room)]

    def _draw_titles(self) -> None:
        if self.overview.state.model.has_propositions:
            set_titles(self, "Facts")
            return
        parts = [self._view_name(), self.overview.state.notebook.title]
        set_titles(self, " · ".join(filter(None, parts)), " · ".join(self._remarks()))

    def _view_name(self) -> str:
        live = self.graph.live
        if not live.undirected:
            return "Network"
        if live.squares or self.overview.state.notebook.view == "factors":
            return "Factor graph"
        return "Moral graph" if self.overview.state.model.is_directed else "Markov network"

    def _remarks(self) -> list[str]:
        """For the lower border. If only a part of the network is in sight, they say so first."""
        if not self._picture.boxes:
            return []
        total, shown = len(self.graph.live.drawn), self.graph.boxes_in_sight()
        remarks = self.graph.live.legend()
        if self._shows_pedigree:  # which counts its people itself
            remarks.insert(0, "+ shows the variables")
        elif shown < total:
            remarks.insert(0, f"{'lens: ' if self.graph.dots else ''}{shown:,} of {total:,}")
        elif total > WHOLE_DIAGRAM:
            remarks.insert(0, f"all {total:,}")
        variables = [] if self.graph.live.undirected else self._picture.boxes
        if any(joint_of(self.overview.network, name) for name in variables):
            remarks.insert(0, "joint table: no arrows")
        if self.graph.node and not self.table.display:
            remarks.append("Enter: table")
        return remarks


def _words(lines: list[Line]) -> Picture:
    return Picture(lines, {}, 0, shows_states=True)


def _first_centre(network: BayesNet) -> str:
    """The first variable with enough neighbours, or else the one with the most."""
    return max(network.tables, key=lambda name: min(len(network.neighbours(name)), _ENOUGH_NEIGHBOURS))
