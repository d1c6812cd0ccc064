"""What can be done to a Markov network, where that differs: it has edges and potentials."""

from functools import partial

from probtui.core.base.words import counted, listed
from probtui.core.models.markov_net import MarkovNet, PotentialNode, as_markov
from probtui.core.probability.variable import world_count
from probtui.sessions.assist import edit_lines
from probtui.sessions.export.model_text import lines_of_table
from probtui.tui.app.editing.actions import Edits
from probtui.tui.app.editing.dialogs import Choice, Option

_MOST_OFFERED = 1024  # numbers on a line; a larger potential is edited one number at a time


class MarkovEdits(Edits):
    @property
    def _markov(self) -> MarkovNet:
        return as_markov(self._model)

    def _variable_names(self) -> list[str]:
        return list(self._markov.graph)

    def _menu_options(self, name: str) -> list[Option]:
        delete = Option("Delete", partial(self.delete, name))
        if name not in self._markov.graph:  # it is a potential's square
            return [Option("Numbers", partial(self.table, name)), delete]
        edges = len(self._markov.graph[name])
        return [
            Option("Potentials", partial(self.table, name), remark=listed(self._potential_names(name))),
            Option("Add an edge", partial(self.add_child, name), remark=f"{name} -- …"),
            Option("Add a state", partial(self.add_state, name), remark=self._states(name)),
            Option("Rename", partial(self.rename, name)),
            Option("Rename a state", partial(self.rename_state, name)),
            Option(
                "Remove an edge",
                partial(self.remove_arrow, name),
                remark=counted(edges, "edge"),
                is_available=edges > 0,
            ),
            Option("Reverse an arrow", partial(self.menu, name), remark="edges have no direction", is_available=False),
            delete,
        ]

    def _potential_names(self, name: str) -> list[str]:
        return [potential.name for potential in self._markov.potentials_at(name)]

    def table(self, name: str) -> None:
        """The potentials that it has, one for each of its edges that has none, and a new one."""
        model, unused = self._markov, self._markov.unused_name("phi")
        scopes = [edge.parents for edge in model.bare_edges if name in edge.scope]
        if name in model.graph:
            scopes.append((self._network[name].variable,))
        nodes = [*model.potentials_at(name), *(PotentialNode(unused, scope) for scope in scopes)]
        options = []
        for node in nodes:
            line = self._line(node)
            _, _, numbers = line.rpartition("= ")
            remark = "new" if node.name == unused else numbers
            options.append(Option(node.heading, partial(self._suggest, line), remark=remark))
        about = "The last variable varies fastest. Choose one, to edit its line in the prompt."
        self._open(Choice(f"Potentials of {name}" if name in model.graph else name, options, about))

    def _line(self, node: PotentialNode) -> str:
        count = world_count(node.parents)
        if count > _MOST_OFFERED and not node.formula:
            return f"potential {node.row_name((0,) * len(node.parents))} = "
        if node.is_blank:
            return f"potential {node.heading} = <{', '.join(['1'] * count)}>"
        return next(lines_of_table(node, self._network))

    def _effect_of_deleting(self, name: str) -> str:
        is_variable = name in self._markov.graph
        return "It is summed out, and its potentials become one." if is_variable else "Edges that only it gave go too."

    def add_child(self, name: str) -> None:
        options = []
        for other in self._markov.graph:
            if other != name:
                line, refusal = self.dragged_line(name, other), self.drag_refusal(name, other)
                options.append(Option(other, partial(self._select, name), line, refusal, not refusal))
        about = "It needs numbers, which # offers." if options else "An edge needs two variables. Add another first."
        self._open(Choice(f"Edge from {name} to …", options, about))

    def add_parent(self, name: str) -> None:
        self.add_child(name)

    def drag_refusal(self, parent: str, child: str) -> str:
        return "the edge is there already" if child in self._markov.graph[parent] else ""

    def dragged_line(self, parent: str, child: str) -> str:
        return f"{edit_lines.name_text(parent)} -- {edit_lines.name_text(child)}"

    def remove_arrow(self, name: str) -> None:
        options = [
            Option(f"{name} -- {other}", partial(self._select, name), f"remove {self.dragged_line(name, other)}")
            for other in self._markov.graph[name]
        ]
        self._open(Choice("Remove which edge?", options, "Any potential on just those two goes with it."))
