"""In an edge list, `#word` may be a hashtag or the start of a comment. The rest of the file shows which."""

from collections import Counter
from enum import Enum, auto

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.formats.links.header import is_known_header, usual_width
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.ragged import COMMENT_MARKS, Cells, Row


class _Marked(Enum):
    DATA = auto()
    COMMENT = auto()
    STRUCK_OUT_LINK = auto()


def without_comments(sheet: Sheet, rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows that hold data, and any note."""
    marked = [row for row in rows if row[1][0].startswith(COMMENT_MARKS)]
    if not marked:
        return rows, []
    plain = [row for row in rows if not row[1][0].startswith(COMMENT_MARKS)]
    context = _Context(sheet, plain, marked)
    verdicts = {line: context.judge(line, cells) for line, cells in marked}
    struck_out = list(verdicts.values()).count(_Marked.STRUCK_OUT_LINK)
    notes = [f"{counted(struck_out, 'link')} behind a comment mark went unread."] if struck_out else []
    return [row for row in rows if verdicts.get(row[0], _Marked.DATA) is _Marked.DATA], notes


class _Context:
    def __init__(self, sheet: Sheet, plain: list[Row], marked: list[Row]) -> None:
        self.sheet = sheet
        self.width = usual_width(plain or marked)
        self.first_plain_line = plain[0][0] if plain else 0
        self.has_header = bool(plain) and is_known_header(plain[0][1])
        self.has_plain_links = len(plain) > int(self.has_header)
        fitting = [cells for _, cells in marked if len(cells) == self.width > 1]
        self.pages = {cell for _, cells in plain for cell in cells}
        self.pages |= {cells[1] for cells in fitting if cells[1].startswith(COMMENT_MARKS)}
        self.has_tags = any(page.startswith("#") for page in self.pages)
        self.is_numbered = all(page.isdecimal() for page in self.pages)
        self.uses = Counter(cell for cells in fitting for cell in cells[:2])

    def judge(self, line: int, cells: Cells) -> _Marked:
        name, is_on_top = cells[0], line < self.first_plain_line
        if is_on_top and self.has_header:
            return _Marked.COMMENT
        if name in self.pages or (len(cells) >= self.width and is_known_header(cells)):
            return _Marked.DATA
        if self.has_tags and len(cells) == 1 and " " not in name:
            raise self._unclear(line, name)
        if len(cells) == 1 or (len(cells) != self.width and not self._links_to_page(cells)):
            return _Marked.COMMENT
        return self._judge_link(line, cells, is_on_top)

    def _links_to_page(self, cells: Cells) -> bool:
        """A link may lack its weight."""
        return len(cells) < self.width and cells[1] in self.pages

    def _judge_link(self, line: int, cells: Cells, is_on_top: bool) -> _Marked:
        """For a row with the shape of a link."""
        name, target = cells[:2]
        unmarked = name.lstrip("#%/")
        if self.has_plain_links and not self.has_tags and (unmarked in self.pages or unmarked.isdecimal()):
            return _Marked.STRUCK_OUT_LINK
        if not self.has_plain_links or target in self.pages:
            return _Marked.DATA
        is_prose = self.sheet.separator == " " or " " in name
        if is_prose and not self.has_tags and (is_on_top or self.is_numbered):
            return _Marked.COMMENT
        if self.uses[name] > 1 or self.uses[target] > 1 or not (is_prose or is_on_top):
            return _Marked.DATA
        if self.has_tags and not is_prose:
            return _Marked.DATA
        if self.is_numbered:
            return _Marked.COMMENT
        raise self._unclear(line, name)

    def _unclear(self, line: int, name: str) -> ProbError:
        hint = "put a space after the mark of a comment; for a page, add a link to it"
        return self.sheet.error(line, f"{name} may be a page or the start of a comment", hint)
