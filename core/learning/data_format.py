"""What the user has said about a file of data. A learned model keeps it, so that later files are read alike."""

from typing import NamedTuple


class Header(NamedTuple):
    """By default nothing is said, and the header has to be found."""

    names: tuple[str, ...] = ()  # the file has none, and these name its columns
    line: int | None = None  # it is on this line
    first: bool = False  # it is the first row, whatever that looks like


class DataFormat(NamedTuple):
    header: Header = Header()
    missing: tuple[str, ...] = ()  # further values that mean unknown
    count_column: str | None = None
    needs_count: bool = False  # whether a file that lacks that column is refused
    finds_count: bool = True  # whether a column may be that just by its name
    decimal: str | None = None  # the decimal mark
    sheet: str | None = None

    def for_later_files(self) -> "DataFormat":
        """Without what is true of one file alone: its sheet, its header's line, and that it has counts."""
        header = Header(first=True) if self.header.line else self.header
        return self._replace(header=header, sheet=None, needs_count=False)
