"""What a line gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from typing import Any

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, approximate, exact_text, is_formula
from probtui.core.document.step import Claim, Detail, Outline, Step, outline, plain
from probtui.core.probability.query import Row
from probtui.sessions.state import Settings
from probtui.sessions.walks.walk import View, WalkMaker


@dataclass(repr=False, eq=False)
class Result:
    query: str | None = None  # as it was understood
    columns: Sequence[str] = ()
    rows: Sequence[Row] = ()
    notes: list[str] = field(default_factory=list)
    file_notes: Sequence[str] = ()  # those of the notes that say how a file was read
    figures: Sequence[Claim] = ()  # shown before the rows
    derive: Callable[[], Sequence[Step]] | None = None
    detail: Detail = Detail.NONE  # how much of the derivation the line itself asks for
    least: Detail = Detail.NONE  # how much of it the text always shows, where the working is the answer
    closing: Sequence[Claim] = ()  # shown last
    lit: Step | None = None  # what to light up in the panes
    question: str | None = None  # how to put it on a worksheet, if not as the query
    set_questions: Sequence[tuple[str, Callable[[], "Result"]]] = ()  # a quiz's, each with its solution
    repeats: bool = False  # it is an earlier question again, so an export leaves it out
    bars: bool = True  # whether the rows are probabilities
    keyless: bool = False  # the figures show the keys, so the text gives only the first value
    shown: int | None = None  # how many of the rows the text shows, if not all
    walks: Mapping[str, WalkMaker] = field(default_factory=dict)  # the ways to watch this answer being found
    opens_walk: bool = False  # whether the app goes straight to the first of them
    view: View | None = None  # the frame that the line moved to
    action: str | None = None  # what the front end should do: quit, app, repl or clear
    error: ProbError | None = None
    holds: bool | None = None  # a verdict
    by_course: bool = False  # it holds by the standard of CS50's programs, though the number shown is another
    extra: dict[str, Any] = field(default_factory=dict)  # further fields of the JSON object
    skipped: bool = False  # the line came from a file, which may not do that
    input: str = ""
    is_blank: bool = False  # the line was empty, or only a comment
    settings: Settings = field(default_factory=Settings)

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def is_answer(self) -> bool:
        return bool(self.rows) or self.holds is not None or self.derive is not None or bool(self.set_questions)

    @property
    def value(self) -> Number:
        """The answer, where it is a single number."""
        return self[()]

    def __getitem__(self, key: str | tuple[str, ...]) -> Number:
        self.raise_if_failed()
        return dict(self.rows)[(key,) if isinstance(key, str) else key]

    def raise_if_failed(self) -> None:
        if self.error:
            raise self.error

    @cached_property
    def steps(self) -> Sequence[Step]:
        """The derivation, made when first asked for."""
        return Step("", [], self.derive).substeps(10**9)

    def to_json(self, detail: Detail = Detail.NONE) -> dict[str, Any]:
        if self.error:
            error = self.error
            span = error.span or (len(self.input) - len(self.input.lstrip()), len(self.input.rstrip()))
            place = [min(end, len(self.input)) for end in span]
            return {
                "input": self.input,
                "ok": False,
                "error": {"message": error.message, "span": place, "hint": error.hint},
            }
        answer = {
            "input": self.input,
            "ok": True,
            "query": self.query,
            "columns": list(self.columns),
            "rows": list(starmap(_row_json, self.rows)),
            "notes": [*filter(None, map(plain, (*self.figures, *self.notes, *self.closing)))],
        }
        if self.holds is not None:
            answer["holds"] = self.holds
        answer |= self.extra
        if self.view:
            parts = self.view.frame.content
            answer["query"] = f"{self.view.walk.title}: {self.view.place}"
            answer["notes"] = [text for part in parts if not isinstance(part, Step) and (text := plain(part))]
            answer["steps"] = [
                _step_json(node) for node in outline([p for p in parts if isinstance(p, Step)], Detail.BRIEF)
            ]
        if self.derive and (detail := max(detail, self.detail)):
            answer["steps"] = [_step_json(node) for node in outline(self.steps, detail)]
        return answer

    def json(self, detail: Detail = Detail.NONE, ascii_only: bool = False) -> str:
        import json

        text = json.dumps(self.to_json(detail), ensure_ascii=ascii_only)
        # JSON allows these raw, but a terminal or a reader of lines would act on them.
        return text if text.isprintable() else json.dumps(self.to_json(detail))

    def __repr__(self) -> str:
        from probtui.sessions.views.document import answer_blocks

        return "\n".join(plain(block) for block in answer_blocks(self) if not isinstance(block, Outline))

    def _repr_markdown_(self) -> str:
        from probtui.sessions.export.markdown import Markdown
        from probtui.sessions.views.document import document

        return Markdown().blocks(document(self, Detail.BRIEF))


def internal_error(cause: Exception) -> ProbError:
    if isinstance(cause, MemoryError):
        return ProbError("there is not enough memory for that", "ask about fewer variables")
    error = ProbError(
        f"internal error ({type(cause).__name__}: {cause})", "the session is kept; please report this line"
    )
    error.__cause__ = cause
    return error


def _row_json(key: tuple[str, ...], value: Number) -> dict[str, Any]:
    if type(value) is float:  # by far the commonest in long answers
        return {"key": list(key), "value": value, "exact": None}
    return {"key": list(key), "value": _float(value), "exact": exact_text(value)}


def _float(value: Number) -> float | None:
    return None if value is None or is_formula(value) or abs(value) > 1e308 else float(approximate(value))


def _step_json(node: Outline) -> dict[str, Any]:
    more = [{"rule": "…", "text": "more steps of the same kind", "substeps": []}] if node.cut else []
    return {"rule": node.step.rule, "text": node.step.text, "substeps": [*map(_step_json, node.children), *more]}
