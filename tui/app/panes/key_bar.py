"""The footer: the keys that work where the focus is. Textual's own is built afresh at every move, which is slow."""

from collections.abc import Hashable, Sequence

from textual.binding import Binding

from probtui.tui.app.panes.view import LineView
from probtui.tui.render.spans import Line, gap, span, width

_ALWAYS = ("help", "quit")  # the actions whose keys are never left out


class KeyBar(LineView, can_focus=False):
    """A link is a key, which a click presses."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def redraw(self) -> None:
        """The keys of the pane in focus come first. Those that do not fit are left out whole."""
        shown: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.enabled and active.binding.show:
                shown.setdefault(active.binding.action, active.binding)
        right = self._hints([shown.pop(action) for action in _ALWAYS if action in shown])
        left: Line = []
        for binding in shown.values():
            hint = self._hints([binding])
            if width([*left, *hint, *right]) <= self.size.width:
                left += hint
        self.show([[*left, gap(self.size.width - width([*left, *right])), *right]])

    def _hints(self, bindings: Sequence[Binding]) -> Line:
        line: Line = []
        for binding in bindings:
            key, label = self.app.get_key_display(binding), binding.description
            line += [
                span(f" {key}", "keyword", binding.key),
                span(f" {label[:1].upper()}{label[1:]} ", link=binding.key),
            ]
        return line

    def chosen(self, link: Hashable) -> None:
        self.app.simulate_key(str(link))
