"""What can be done to a network, each as the dialog that asks for what its line needs."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import App

from probtui.core.base.words import counted, listed
from probtui.core.document.pictures import table_title
from probtui.core.probability.spans import states_text
from probtui.core.probability.variable import BOOLEAN, NOW
from probtui.sessions.assist import edit_lines
from probtui.sessions.valued import as_typed
from probtui.sessions.views.overview import Overview
from probtui.tui.app.editing.dialogs import Choice, Field, Form, Option
from probtui.tui.app.editing.grid import GridScreen

_LISTED_STATES = 4  # beside a variable's name


class Edits:
    """On the model as it was when the edit began. Names are those of `edit_lines.edited_network`."""

    def __init__(
        self, app: App[str], overview: Overview, select: Callable[[str], object], suggest: Callable[[str], object]
    ) -> None:
        """`select` shows a variable once it is edited, and `suggest` puts a line in the prompt."""
        self._open = app.push_screen
        self._overview = overview
        self._model = as_typed(overview.state).model  # a line made of the numbers under `let` would lose the symbols
        self._network = edit_lines.edited_network(self._model)
        self._select = select
        self._suggest = suggest

    def on(self, shown: str | None, action: Callable[[str], object]) -> None:
        """Act on the selected variable. With none, ask which."""
        if shown:
            action(edit_lines.edited_name(self._model, shown))
        elif not self._network:
            self.add_variable()
        else:
            options = [
                Option(name, partial(action, name), remark=self._states(name)) for name in self._variable_names()
            ]
            self._open(Choice("Which variable?", options))

    def _variable_names(self) -> list[str]:
        return list(self._network.tables)

    def _states(self, name: str) -> str:
        table = self._network[name]
        if table.role == "utility":
            return "a utility"
        return "continuous" if table.variable.is_continuous else states_text(table.variable, _LISTED_STATES)

    def menu(self, name: str) -> None:
        about = "Each types its line in the console, and Ctrl+Z takes that back."
        self._open(Choice(f"Edit {name}", self._menu_options(name), about))

    def _menu_options(self, name: str) -> list[Option]:
        neighbours = self._network.neighbours(name)
        arrows, has_arrows = counted(len(neighbours), "arrow"), bool(neighbours)
        table = self._network[name]
        is_utility = table.role == "utility"
        has_states = not is_utility and not table.variable.is_continuous
        return [
            Option("Table", partial(self.table, name), remark=table_title(table)),
            Option("Add a child", partial(self.add_child, name), remark=f"{name} → …", is_available=not is_utility),
            Option("Add a parent", partial(self.add_parent, name), remark=f"… → {name}"),
            Option("Add a state", partial(self.add_state, name), remark=self._states(name), is_available=has_states),
            Option("Rename", partial(self.rename, name)),
            Option("Rename a state", partial(self.rename_state, name), is_available=has_states),
            Option("Remove an arrow", partial(self.remove_arrow, name), remark=arrows, is_available=has_arrows),
            Option("Reverse an arrow", partial(self.reverse_arrow, name), remark=arrows, is_available=has_arrows),
            Option("Delete", partial(self.delete, name)),
        ]

    def table(self, name: str) -> None:
        table = self._network[name]
        otherwise = edit_lines.without_grid(self._model, table)
        if not otherwise:
            self._open(GridScreen(table, self._overview))
            return
        reason, lines = otherwise
        options = [Option(line, partial(self._suggest, line)) for line in lines]
        self._open(Choice(table_title(table), options, f"{reason} Choose a line, to edit it in the prompt."))

    # Variables and states

    def add_variable(self) -> None:
        def line_for(values: Sequence[str]) -> str:
            return edit_lines.add_variable(self._network, *values)

        fields = [Field("Name"), Field("States", ", ".join(BOOLEAN))]
        about = "Commas go between the states. Whole numbers can be 1..6."
        self._open(Form("Add a variable", fields, line_for, lambda values: self._select(values[0]), about))

    def add_state(self, name: str) -> None:
        variable = edit_lines.timeless(self._model, self._network[name].variable)

        def line_for(values: Sequence[str]) -> str:
            return edit_lines.add_state(variable, values[0])

        about = "Every number stays. It has probability 0, and any children need rows for it."
        if not self._model.is_directed:
            about = "Every number stays, and each of its potentials needs numbers for the new state."
        self._open(Form(f"Add a state to {name}", [Field("State")], line_for, lambda _: self._select(name), about))

    def rename(self, name: str) -> None:
        variable = edit_lines.timeless(self._model, self._network[name].variable)

        def line_for(values: Sequence[str]) -> str:
            return edit_lines.rename(variable, values[0])

        fields = [Field("Name", variable.name.removesuffix(NOW))]
        about = "Its tables and any evidence follow."
        self._open(Form(f"Rename {name}", fields, line_for, lambda values: self._select(values[0]), about))

    def rename_state(self, name: str) -> None:
        states = self._network[name].variable.states
        options = [Option(state, partial(self._rename_state, name, state)) for state in states]
        self._open(Choice(f"Rename which state of {name}?", options))

    def _rename_state(self, name: str, state: str) -> None:
        variable = edit_lines.timeless(self._model, self._network[name].variable)

        def line_for(values: Sequence[str]) -> str:
            return edit_lines.rename_state(variable, state, values[0])

        about = "Its numbers and any evidence follow."
        self._open(
            Form(f"Rename {name}={state}", [Field("Name", state)], line_for, lambda _: self._select(name), about)
        )

    def delete(self, name: str) -> None:
        option = Option(f"Delete {name}", partial(self._select, name), edit_lines.delete(name))
        self._open(Choice(f"Delete {name}?", [option], f"{self._effect_of_deleting(name)} Ctrl+Z brings it back."))

    def _effect_of_deleting(self, name: str) -> str:
        children = self._network.children[name]
        return f"It is summed out of the tables of {listed(children)}." if children else "No other table changes."

    # Arrows

    def add_child(self, name: str) -> None:
        self._add_arrow(name, f"Arrow from {name} to …", is_parent=True)

    def add_parent(self, name: str) -> None:
        self._add_arrow(name, f"Arrow into {name} from …", is_parent=False)

    def _add_arrow(self, name: str, title: str, is_parent: bool) -> None:
        barred = edit_lines.barred_ends(self._network, name, is_parent)
        options = []
        for other in self._network.tables:
            if other != name:
                line = edit_lines.arrow(name, other) if is_parent else edit_lines.arrow(other, name)
                options.append(
                    Option(other, partial(self._select, name), line, barred.get(other, ""), other not in barred)
                )
        about = "The child's rows are copied for each state of its new parent."
        self._open(Choice(title, options, about if options else "An arrow needs two variables. Add another first."))

    def drag_refusal(self, parent: str, child: str) -> str:
        """Why no arrow can be dragged between these boxes, if none can."""
        parent, child = edit_lines.edited_ends(self._model, parent, child)
        return edit_lines.barred_ends(self._network, parent, is_parent=True).get(child, "")

    def dragged_line(self, parent: str, child: str) -> str:
        return edit_lines.arrow(*edit_lines.edited_ends(self._model, parent, child))

    def remove_arrow(self, name: str) -> None:
        self._change_arrow(name, "remove", "The child's table is averaged over the parent's states.")

    def reverse_arrow(self, name: str) -> None:
        self._change_arrow(name, "reverse", "By Bayes' rule, so that no answer changes.")

    def _change_arrow(self, name: str, command: str, about: str) -> None:
        arrows = [(parent, name) for parent in self._network.parents(name)]
        arrows += [(name, child) for child in self._network.children[name]]
        options = [
            Option(f"{parent} → {child}", partial(self._select, name), f"{command} {edit_lines.arrow(parent, child)}")
            for parent, child in arrows
        ]
        self._open(Choice(f"{command.capitalize()} which arrow?", options, about))
