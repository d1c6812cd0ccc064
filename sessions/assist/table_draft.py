"""A table while it is being edited: the model's rows, and over them those that the model does not have yet."""

from collections.abc import Mapping

import numpy as np

from probtui.core.base.numbers import Number
from probtui.core.probability.cells import Index, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import world_count
from probtui.sessions.assist.row_draft import DraftCell, RowDraft


class TableDraft:
    """Rows go by number, the last parent varying fastest. Only those that are asked for are ever made."""

    def __init__(self, table: CPD, parameters: Mapping[str, Number]) -> None:
        self.table = table
        self.parameters = parameters
        self.row = 0
        self.state = 0
        self.typing: str | None = None  # in the cell at the cursor
        self.drafts: dict[int, RowDraft] = {}
        self.refusals: dict[int, str] = {}  # of the rows whose lines failed
        self._seen: dict[int, RowDraft] = {}  # the model's rows, kept so that a key need not add them up again
        self._sent: dict[int, list[Row]] = {}  # the values of the lines that are not yet answered

    @property
    def row_count(self) -> int:
        return world_count(self.table.parents)

    @property
    def is_waiting(self) -> bool:
        return any(self._sent.values())

    def index(self, row: int) -> Index:
        states = []
        for parent in reversed(self.table.parents):
            row, state = divmod(row, parent.size)
            states.append(state)
        return tuple(reversed(states))

    def row_name(self, row: int) -> str:
        return self.table.row_name(self.index(row))

    def _stored(self, row: int) -> RowDraft:
        if row not in self._seen:
            self._seen[row] = RowDraft.from_table(self.table, self.index(row))
        return self._seen[row]

    def shown(self, row: int) -> RowDraft:
        """With whatever is being typed."""
        draft = self.drafts.get(row) or self._stored(row)
        if row == self.row and self.typing is not None:
            return draft.with_cell(self.state, DraftCell.read(self.typing, self.parameters))
        return draft

    def is_unsaved(self, row: int) -> bool:
        return row in self.refusals or (row in self.drafts and self.drafts[row].is_wrong)

    @property
    def unsaved(self) -> list[int]:
        """The rows that are wrong, the latest last."""
        return [row for row in self.drafts if self.is_unsaved(row)]

    def put(self, draft: RowDraft) -> None:
        """In the cursor's row."""
        self.discard(self.row)
        self.drafts[self.row] = draft

    def discard(self, row: int) -> None:
        self.typing = None
        self.drafts.pop(row, None)
        self.refusals.pop(row, None)

    def take_back(self) -> bool:
        """Discard the latest thing that the model does not have. False if it has everything."""
        if self.typing is not None:
            self.typing = None
            return True
        if self.unsaved and not self.has_news(self.row):
            self.row = self.unsaved[-1]
        had_news = self.has_news(self.row)
        self.discard(self.row)
        return had_news

    def rescaled(self, shown: RowDraft) -> RowDraft:
        return shown.around(self.state, self._stored(self.row).values)

    def end_typing(self) -> None:
        if self.typing is not None:
            self.put(self.shown(self.row))

    @property
    def new_parameter(self) -> str:
        """The word in the cursor's cell, if it could name a parameter and does not yet."""
        cell = self.shown(self.row).cells[self.state]
        return cell.text.strip() if cell.problem and cell.text.strip().isidentifier() else ""

    def has_news(self, row: int) -> bool:
        """Whether the row differs from what the model has, or is about to have."""
        return row in self.drafts and (self.is_unsaved(row) or self.drafts[row].values != self._promised(row))

    def take_line(self, row: int) -> str | None:
        """The line that gives the model this row. None if the row is wrong, or the model is to have it already."""
        if self.is_unsaved(row) or not self.has_news(row):
            return None
        self._sent.setdefault(row, []).append(self.drafts[row].values)
        return self.drafts[row].line(self.row_name(row))

    def _promised(self, row: int) -> Row:
        sent = self._sent.get(row)
        return sent[-1] if sent else self._stored(row).values

    def answered(self, row: int, refusal: str) -> None:
        self._sent[row].pop(0)
        if refusal and row in self.drafts:
            self.refusals[row] = refusal
        self.tidy()

    def tidy(self) -> None:
        """Let go of the rows that the model now has, but for the cursor's."""
        for row in list(self.drafts):
            if row != self.row and not self._sent.get(row) and not self.is_unsaved(row):
                del self.drafts[row]

    def follow(self, table: CPD, parameters: Mapping[str, Number]) -> None:
        """The model has changed. A cell that was not understood may be now, if it names a new parameter."""
        if table.family != self.table.family:
            self.drafts, self.refusals, self.typing = {}, {}, None
            self.row = self.state = 0
        if table is not self.table:
            self._seen = {}
        self.table, self.parameters = table, parameters
        for row, draft in self.drafts.items():
            cells = (DraftCell.read(cell.text, parameters) if cell.problem else cell for cell in draft.cells)
            self.drafts[row] = RowDraft(tuple(cells))

    def next_to_do(self, start: int) -> int | None:
        """The first row from `start` on that is missing or wrong, going round at the end."""
        if self.table.is_blank:
            return start % self.row_count
        holes = self.table.cells.holes
        missing = [] if holes is None else np.flatnonzero(holes.any(axis=-1)).tolist()
        return min([*missing, *self.unsaved], key=lambda row: (row - start) % self.row_count, default=None)
