"""What a line gives back: its answer, and how to show it."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.immutable import immutable
from probtui.core.base.lazy import json
from probtui.core.document.answers import Answer, Failure, Item, Json, Message, Questions, Shown, Verdict
from probtui.core.document.step import Detail, Outline, Step, plain
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.sessions.state import Settings
from probtui.sessions.views.as_json import answer_json, error_json, tabular
from probtui.sessions.views.document import Block, answer_blocks, document
from probtui.sessions.views.notation import written_steps

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View

# What a front end should do next.
Action: TypeAlias = Literal["quit", "app", "repl", "clear", "lesson", "welcome", "browse", "theme", "resume"]


@immutable()
class Result:
    """An answer, with the line and the settings that gave it."""

    answer: Answer = field(default_factory=Message)
    input: str = ""
    settings: Settings = field(default_factory=Settings)
    detail: Detail = Detail.NONE  # how much of the working the line itself asks for
    action: Action | None = None
    repeats: bool = False  # it is an earlier question again, so an export leaves it out
    skipped: bool = False  # the line came from a file, which may not do that
    is_blank: bool = False  # the line was empty, or only a comment
    file_notes: Sequence[str] = ()  # those of the notes that say how a file was read
    queries: Sequence[Query] = ()  # that the line put, without the standing evidence

    @staticmethod
    def failed(error: ProbError, line: str = "") -> "Result":
        return Result(Failure(error=error), line)

    def with_notes(self, *notes: str) -> "Result":
        return replace(self, answer=replace(self.answer, notes=[*self.notes, *notes])) if notes else self

    def with_fields(self, fields: Mapping[str, Json]) -> "Result":
        return replace(self, answer=replace(self.answer, fields={**self.answer.fields, **fields}))

    @property
    def error(self) -> ProbError | None:
        return self.answer.error if isinstance(self.answer, Failure) else None

    @property
    def ok(self) -> bool:
        return self.error is None

    def raise_if_failed(self) -> None:
        if self.error:
            raise self.error

    @property
    def query(self) -> str | None:
        """The question, as it was understood."""
        return self.answer.title

    @property
    def columns(self) -> Sequence[str]:
        table = tabular(self.answer)
        return table.columns if table else ()

    @property
    def rows(self) -> Sequence[Row | Item]:
        table = tabular(self.answer)
        return table.rows if table else ()

    @property
    def notes(self) -> Sequence[str]:
        return self.answer.notes

    @property
    def holds(self) -> bool | None:
        return self.answer.holds if isinstance(self.answer, Verdict) else None

    @property
    def view(self) -> "View | None":
        """The frame of a walk that the line moved to."""
        return self.answer.view if isinstance(self.answer, Shown) else None

    @property
    def steps(self) -> Sequence[Step]:
        """The derivation, made when first asked for."""
        return written_steps(self.answer.working, self.settings) if self.answer.working else ()

    @property
    def opens_walk(self) -> bool:
        return not self.repeats and self.answer.working is not None and self.answer.working.opens_walk

    @property
    def is_question(self) -> bool:
        """Whether a worksheet would have it."""
        has_steps = self.answer.working is not None and self.answer.working.derive is not None
        return bool(self.rows) or has_steps or isinstance(self.answer, Verdict | Questions)

    @property
    def is_unanswered(self) -> bool:
        """Whether it is a `check` with ? for its answer."""
        return self.answer.fields.get("holds", False) is None

    def document(self, detail: Detail = Detail.NONE) -> list[Block]:
        return document(self.answer, self.settings, max(detail, self.detail))

    def to_json(self, detail: Detail = Detail.NONE) -> dict[str, Json]:
        if self.error:
            return {"input": self.input, "ok": False, "error": error_json(self.error, self.input)}
        return {"input": self.input, "ok": True, **answer_json(self.answer, self.settings, max(detail, self.detail))}

    def json(self, detail: Detail = Detail.NONE, ascii_only: bool = False) -> str:
        fields = self.to_json(detail)
        text = json.dumps(fields, ensure_ascii=ascii_only)
        # JSON allows some control characters raw, but a terminal or a reader of lines would act on them.
        return text if text.isprintable() else json.dumps(fields)

    def __repr__(self) -> str:
        blocks = answer_blocks(self.answer, self.settings)
        return "\n".join(plain(block) for block in blocks if not isinstance(block, Outline))


def internal_error(cause: Exception) -> ProbError:
    if isinstance(cause, MemoryError):
        return ProbError("there is not enough memory for that", "ask about fewer variables")
    if isinstance(cause, OverflowError):
        return ProbError("that needs floating point, and a number in it passes 1e308", "use larger units")
    error = ProbError(
        f"internal error ({type(cause).__name__}: {cause})", "the session is kept; please report this line"
    )
    error.__cause__ = cause
    return error
