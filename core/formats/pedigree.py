"""Families: tables of name, mother, father and trait, and PLINK or LINKAGE pedigrees."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.files import suffix
from probtui.core.base.graph import find_cycle
from probtui.core.base.words import listed
from probtui.core.formats.linkage import BLANKS, Listing, read_pedigree
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.ragged import TOTALS
from probtui.core.models.heredity import Person
from probtui.core.probability.names import folded

_WITH_GENOTYPES = (".ped", ".pre", ".ppd")
_WITHOUT_GENOTYPES = (".fam", ".tfam", ".psam")
PEDIGREE_SUFFIXES = _WITH_GENOTYPES + _WITHOUT_GENOTYPES
_COLUMNS = {
    "name": ("name", "person", "id", "individual", "iid"),
    "mother": ("mother", "mom", "mum", "dam", "mat"),
    "father": ("father", "dad", "sire", "pat"),
    "trait": ("trait", "affected", "phenotype"),
}
_TRAITS: dict[str, bool | None] = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y", "affected", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n", "unaffected", "falsch", "faux", "falso"), False),
    **dict.fromkeys(BLANKS),
}
_TITLE_ROWS = 20  # how far down the header is looked for
_CYCLE_SHOWN = 30  # names that fit in a message


class FamilyFile(NamedTuple):
    people: list[Person]
    notes: list[str]  # how it was read, and what in it was not used


def read_family(path: Path, sheet_name: str | None = None) -> FamilyFile:
    is_pedigree = suffix(path) in PEDIGREE_SUFFIXES
    sheet = Sheet(path, spaces_separate=is_pedigree, sheet=sheet_name)
    listing = read_pedigree(sheet, suffix(path) in _WITH_GENOTYPES) if is_pedigree else _table(sheet)
    if not listing.people:
        raise ProbError(f"{path.name} lists nobody")
    lines = _lines_by_name(sheet, listing)
    spellings = {folded(name): name for name in lines}

    def parent(child: Person, name: str | None) -> str | None:
        if name is None or name in lines:
            return name
        if folded(name) in spellings or name.lower() in (*BLANKS, "0"):
            return spellings.get(folded(name))
        hint = did_you_mean(name, lines) or "add a row for them, or leave the cell blank"
        raise sheet.error(lines[child.name], f"{child.name}'s parent {name} is not listed", hint)

    people = [
        person._replace(mother=parent(person, person.mother), father=parent(person, person.father))
        for _, person in listing.people
    ]
    _check_descent(sheet, people, lines)
    return FamilyFile(people, listing.notes)


def _lines_by_name(sheet: Sheet, listing: Listing) -> dict[str, int]:
    lines: dict[str, int] = {}
    for line, person in listing.people:
        if not person.name:
            raise sheet.error(line, "this row has no name")
        if person.name in lines:
            raise sheet.error(line, f"{person.name} is listed twice", f"the first time is on line {lines[person.name]}")
        lines[person.name] = line
    return lines


def _check_descent(sheet: Sheet, people: list[Person], lines: Mapping[str, int]) -> None:
    for person in people:
        if person.mother and person.mother == person.father:
            raise sheet.error(lines[person.name], f"{person.mother} is both parents of {person.name}")
    cycle = find_cycle({person.name: person.parents for person in people})
    if cycle:
        raise sheet.error(lines[cycle[0]], f"{cycle[0]} is their own ancestor: {' → '.join(cycle[:_CYCLE_SHOWN])}")


def _table(sheet: Sheet) -> Listing:
    rows = sheet.rows()
    header_line, header = _header(sheet, rows)
    body = [(line, row + [""] * (len(header) - len(row))) for line, row in rows if row != header]
    positions = [_column(sheet, header_line, header, role, [row for _, row in body]) for role in _COLUMNS]
    notes = []
    if body and body[-1][1][positions[0]].lower().rstrip(":") in TOTALS:
        line, _ = body.pop()
        notes.append(f"Line {line} was taken for a row of totals.")
    people = []
    for line, row in body:
        if any(row[len(header) :]):
            raise sheet.error(line, "this row has more cells than the header", "quote a name that holds a comma")
        name, mother, father, trait = (row[at] for at in positions)
        if trait.lower() not in _TRAITS:
            hint = "write 1 or 0, true or false, yes or no, or leave it blank"
            raise sheet.error(line, f"{name}'s trait is {trait}", hint)
        people.append((line, Person(name, mother or None, father or None, _TRAITS[trait.lower()])))
    unused = [label for at, label in enumerate(header) if label and at not in positions]
    if unused:
        notes.append(f"Not used: {listed(unused)}.")
    return Listing(people, notes)


def _header(sheet: Sheet, rows: Iterator[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """Take rows up to the header. A title may hold one of its words, but not two."""
    for number, (line, row) in enumerate(rows):
        missing = [role for role in _COLUMNS if not _candidates(row, role)]
        if not missing:
            return line, row
        if len(_COLUMNS) - len(missing) > 1 or number == _TITLE_ROWS:
            raise sheet.error(line, f"the header has no column {missing[0]}", "it should be name,mother,father,trait")
    raise sheet.error(1, "there is no header", "the first row should be name,mother,father,trait")


def names_parents(header: list[str]) -> bool:
    return bool(_candidates(header, "mother") and _candidates(header, "father"))


def _candidates(header: list[str], role: str) -> list[int]:
    """The columns that may have this role, the likeliest first."""
    return [at for name in _COLUMNS[role] for at, label in enumerate(header) if label.lower() == name]


def _column(sheet: Sheet, line: int, header: list[str], role: str, body: list[list[str]]) -> int:
    """Where the role is. Two columns with an equal claim to it must agree."""
    first, *others = _candidates(header, role)
    for other in others:
        same_label = header[other].lower() == header[first].lower()
        both_synonyms = role != "name" and header[first].lower() != role
        if (same_label or both_synonyms) and any(row[first].lower() != row[other].lower() for row in body):
            message = f"columns {first + 1} and {other + 1} both give the {role}, and they differ"
            raise sheet.error(line, message, "remove or rename one of them")
    if role == "name":  # with both an id and a name, people go by the one that the parents' cells use
        parent_columns = _candidates(header, "mother") + _candidates(header, "father")
        parents = {folded(row[at]) for row in body for at in parent_columns} - {"", "0"}
        return max([first, *others], key=lambda at: len(parents & {folded(row[at]) for row in body}))
    return first
