"""The standing evidence and interventions, and how likely the evidence was."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from probtui.core.base.words import spelled
from probtui.core.document.values import single_value
from probtui.core.probability.events import Event, Is, as_membership
from probtui.core.probability.evidence import (
    Intervention,
    Jeffrey,
    Likelihood,
    Measurement,
    Measurements,
    as_list,
)
from probtui.core.probability.observations import at_time
from probtui.core.probability.standing import Condition, Standing
from probtui.sessions.views.overview import FOR_THIS_QUESTION, Overview
from probtui.tui.app.messages import DropQuestion, KeepQuestion, RunLine, Suggest
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.render.graphs.marks import mark_of
from probtui.tui.render.panes.evidence_line import KEEP
from probtui.tui.render.spans import Line, cleaned_width, fitted, span, width

_MOST_EVENTS = 200  # the latest are listed; a file may have observed thousands
_RETRACT = " ✕"
_DROP = ("drop", None)
_WORD_GAP = 2  # cells between a condition and the word for its kind
# In cells of the pane's lower border.
_BORDER_ENDS = 4
_SIGN_WIDTH = len(" = ")


class EvidencePane(LineView):
    """A link is a pair: `change`, `retract`, `add`, `keep` or `drop`, and the key of the condition that it acts on."""

    KEYS_TITLE = "Evidence pane"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "cycle(1)", "Change", key_display="←→"),
        Binding("left", "cycle(-1)", "Change", show=False),
        Binding("delete,backspace", "retract", "Retract"),
    ]
    overview = Overview()

    def update(self, overview: Overview) -> None:
        before, self.overview = self.overview, overview
        self.redraw()
        overflows = 0 < self.size.height < len(self.lines)
        if overflows and not self.has_focus and overview.evidence != before.evidence:
            self.call_after_refresh(self.scroll_end, animate=False, force=True)  # the newest is last

    def _conditions(self) -> list[Condition]:
        """Those that are standing."""
        overview = self.overview
        evidence = overview.evidence if overview.later else overview.state.evidence
        observed = evidence.observed[-_MOST_EVENTS:]
        soft: list[Condition] = []
        for item in evidence.soft:
            soft += _latest(item) if isinstance(item, Measurements) else [item]
        return [*evidence.interventions, *observed, *soft]

    def redraw(self) -> None:
        conditions = self._conditions()
        set_titles(self, self._title(conditions), self._probability_text())
        room = self.room - len(_RETRACT)
        # The words are for telling kinds apart, so they come all together or not at all.
        has_other_kinds = not all(isinstance(condition, Event | Measurement) for condition in conditions)
        with_words = has_other_kinds and all(_width_with_word(condition) <= room for condition in conditions)
        lines: list[Line] = []
        for condition in conditions:
            lines += _condition_lines(condition, room, with_words)
        lines += [[span("and ", "dim"), span(text, "observed")] for text in self.overview.later]
        lines += self._question_lines(room) or [[span("+ observe…", "code", ("add", None))]]
        self.show(lines)
        self.keep_cursor()

    def _title(self, listed: Sequence[Condition]) -> str:
        count = len(self.overview.state.evidence)
        if len(listed) < count:
            return f"Evidence · {len(listed):,} of {count:,}"
        return f"Evidence · {count}" if count > 1 else "Evidence"

    def _question_lines(self, room: int) -> list[Line]:
        conditions = self.overview.question.conditions
        if not conditions:
            return []
        keep = [span("^o", "keyword", KEEP), span(" keeps", "code", KEEP)]
        label = span(fitted(f"{FOR_THIS_QUESTION}:", room - width(keep)), "dim", KEEP)
        lines = [[label, *keep, span(_RETRACT, "bad", _DROP)]]
        for condition in conditions:
            lines += [[span(fitted(f"  {text}", self.room), "supposed")] for text in _pieces(condition, room)]
        return lines

    def _probability_text(self) -> str:
        weight = self.overview.weight
        if weight is None:
            return ""
        label = "P(e | do)" if self.overview.evidence.interventions else "P(e)"
        room = self.room - len(label) - _BORDER_ENDS
        value = single_value(weight, self.overview.state.settings.digits, room - _SIGN_WIDTH)
        if len(value) > room:  # the fraction alone, where the decimal does not fit beside it
            sign, number, *_ = value.split()
            value = f"{sign} {number}"
        return f"{label} {value}"

    def _condition_at_cursor(self) -> Condition | None:
        if not isinstance(self.cursor, tuple):
            return None
        _, key = self.cursor
        return next((condition for condition in self._conditions() if _key(condition) == key), None)

    def chosen(self, link: Hashable) -> None:
        condition = self._condition_at_cursor()
        match link:
            case ("add", _):
                self.post_message(Suggest("observe "))
            case ("keep", _):
                self.post_message(KeepQuestion())
            case ("drop", _):
                self.post_message(DropQuestion())
            case ("retract", _):
                self.action_retract()
            case _ if isinstance(condition, Likelihood | Jeffrey):  # its numbers have to be typed
                self.post_message(Suggest(f"observe {condition}"))
            case _ if isinstance(condition, Measurement | Intervention) and condition.value is not None:
                command = "do" if isinstance(condition, Intervention) else "observe"
                self.post_message(Suggest(f"{command} {Measurement(condition.variable, condition.value)}"))
            case _:
                self.action_cycle(1)

    def action_cycle(self, step: int) -> None:
        """Observe or set the variable's next state, or the one before."""
        condition = self._condition_at_cursor()
        membership = as_membership(condition) if isinstance(condition, Event) else None
        if membership:
            command, variable, state = "observe", membership.variable, membership.states[0]
        elif isinstance(condition, Intervention) and condition.state is not None and condition.value is None:
            command, variable, state = "do", condition.variable, condition.state
        else:
            return
        self.post_message(RunLine(f"{command} {Is.state(variable, (state + step) % variable.size)}"))

    def action_retract(self) -> None:
        condition = self._condition_at_cursor()
        if self.cursor == KEEP:
            self.post_message(DropQuestion())
        elif condition is not None:
            self.post_message(RunLine(f"retract {_name_to_retract(condition, self.overview.state.evidence)}"))


def _latest(series: Measurements) -> list[Measurement]:
    """One by one, so that each can be changed or retracted."""
    times = series.times[-_MOST_EVENTS:].tolist()
    return [measurement for time in times for measurement in series.about(at_time(series.timeless, time))]


def _width_with_word(condition: Condition) -> int:
    return cleaned_width(str(condition)) + _WORD_GAP + len(_word(condition))


def _word(condition: Condition) -> str:
    """A likelihood already says what it is, so it gets its author's name, as Jeffrey's rule has."""
    return "Pearl" if isinstance(condition, Likelihood) else mark_of(condition).word


def _condition_lines(condition: Condition, room: int, with_word: bool) -> list[Line]:
    change = ("change", _key(condition))
    role = mark_of(condition).role
    word = ""
    if with_word:
        word = f" {_word(condition)}"
    text_room = room - len(word)
    text, *more = _pieces(condition, text_room)
    first = [
        span(fitted(text, text_room), role, change),
        span(word, "dim", change),
        span(_RETRACT, "bad", ("retract", _key(condition))),
    ]
    return [first, *([span(fitted(f"  {piece}", room), role, change)] for piece in more)]


def _pieces(condition: Condition, room: int) -> list[str]:
    """A list of numbers that does not fit goes on a line of its own, rather than being cut."""
    text = str(condition)
    if cleaned_width(text) <= room:
        return [text]
    if isinstance(condition, Likelihood):
        numbers = as_list(condition.ratios)
    elif isinstance(condition, Jeffrey) and condition.is_by_state:
        numbers = as_list(condition.chances)
    elif isinstance(condition, Jeffrey):
        return text.replace(", P(", "\nP(").replace(") = ", ")\n= ").splitlines()
    else:
        return [text]
    subject = text.removesuffix(f" {numbers}")
    if isinstance(condition, Likelihood) and cleaned_width(subject) > room:  # the name gives way, and not the word
        name = fitted(spelled(condition.variable.name), max(room - len(" likelihood"), 1))
        subject = f"{name} likelihood"
    return [subject, numbers]


def _key(condition: Condition) -> Hashable:
    """A state is known by its variable, so that the cursor stays on it when it changes."""
    if isinstance(condition, Intervention | Measurement):
        return condition.variable
    if isinstance(condition, Event) and len(condition.variables) == 1 and not condition.variables[0].is_continuous:
        return condition.variables
    return condition


def _name_to_retract(condition: Condition, evidence: Standing) -> str:
    """The variable's name, unless that would take evidence of another kind with it."""
    if isinstance(condition, Event):
        variable, *others = condition.variables
        if variable.is_continuous:  # it may have several intervals
            return str(condition)
        shares_variable = bool(others) or not all(isinstance(other, Event) for other in evidence.about(variable))
    else:
        variable = condition.variable
        in_event = any(variable in event.variables for event in evidence.observed.others)
        shares_variable = in_event or len(evidence.about(variable)) > 1
    return str(condition) if shares_variable else spelled(variable.name)
