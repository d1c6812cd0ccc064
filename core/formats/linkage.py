"""PLINK and LINKAGE pedigrees: family, person, father, mother, sex, and then any phenotype and genotypes."""

import re
from collections import Counter
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.ragged import COMMENT_MARKS, Cells, Row, cell_at, column, split_rows
from probtui.core.models.heredity import Person

BLANKS = ("", "?", "-", "na", "n/a", "nan", "null", "none", "unknown", "#n/a")

_FAMILY, _PERSON, _FATHER, _MOTHER, _SEX, _PHENOTYPE = range(6)
# After the mother, MAKEPED adds the first child and the next siblings; after the sex, the proband's mark.
_FIRST_CHILD, _MAKEPED_SEX, _PROBAND = 4, 7, 8

_NOBODY = ("0", "-9", ".")
_SEXES = ("0", "1", "2", "-9", "m", "f", "male", "female", "other", "u", "x", ".", *BLANKS)
_PHENOTYPES = {"2": True, "1": False, **dict.fromkeys(("0", "-9", "x", ".", *BLANKS))}
_LABELS = {
    _FAMILY: r"fid|fam.*|ped.*|kind.*",
    _PERSON: r"iid|id|ind.*|person.*|name|sample.*|subject.*",
    _FATHER: r"pat(ernal)?(id)?|fa(t|ther)?(id)?|dad(id)?|sire(id)?|pid",
    _MOTHER: r"mat(ernal)?(id)?|mo(t|ther)?(id)?|m[ou]m(id)?|dam(id)?|mid",
    _SEX: r"sex|gender",
    _PHENOTYPE: r"phe.*|aff.*|trait.*|status|disease.*|case.*",
}


class Listing(NamedTuple):
    people: list[tuple[int, Person]]  # each with its line
    notes: list[str]


def read_pedigree(sheet: Sheet, has_genotypes: bool) -> Listing:
    """Parents need no row of their own. PLINK's .fam files never have genotypes."""
    header, rows = _header_and_rows(sheet)
    if not rows:
        return Listing([], [])
    notes = []
    if header is None:
        for line, cells in rows:
            if len(cells) < _PHENOTYPE:
                hint = "family person father mother sex phenotype"
                raise sheet.error(line, f"a pedigree's row has six columns, not {len(cells)}", hint)
        if _is_post_makeped(rows):
            rows = [_before_makeped(sheet, row) for row in rows]
            notes.append("Read as a LINKAGE file that has been through MAKEPED.")
        if has_genotypes:
            _refuse_allele_for_phenotype(sheet, rows)
    else:
        rows = _in_standard_order(sheet, header, rows)
    _refuse_zeros_and_ones(sheet, rows)
    if not any(column(rows, _PHENOTYPE)):
        notes.append("The file gives no phenotypes, so no trait is observed.")
    if any(len(cells) > _PHENOTYPE + 1 for _, cells in rows):
        notes.append("Not used: the other columns, such as genotypes and liability classes.")
    return Listing(_people(sheet, rows), notes)


def _header_and_rows(sheet: Sheet) -> tuple[Cells | None, list[Row]]:
    separator = sheet.separator if sheet.separator in ",;|\t" else " "
    header, rows = None, list[Row]()
    for line, cells in split_rows(sheet, sheet.text, separator):
        if len(cells) < _PHENOTYPE:  # tabs and spaces may be mixed
            cells = tuple(" ".join(cells).split())
        if not rows and _position(cells, _FATHER) is not None and _position(cells, _MOTHER) is not None:
            header = cells
        elif not (cells == header or cells[0].startswith(COMMENT_MARKS) or (not rows and _is_title(cells))):
            rows.append((line, cells))
    return header, rows


def _is_title(cells: Cells) -> bool:
    """Anyone's row has a sex, or a parent who is nobody."""
    if not set(_NOBODY).isdisjoint(cells):
        return False
    return len(cells) <= _SEX or not (cells[_SEX].lower() in _SEXES or cells[_SEX].isdecimal())


def _position(header: Cells, role: int) -> int | None:
    labels = (re.sub(r"[\W_]", "", label.lower()) for label in header)
    return next((at for at, label in enumerate(labels) if re.fullmatch(_LABELS[role], label)), None)


def _in_standard_order(sheet: Sheet, header: Cells, rows: list[Row]) -> list[Row]:
    """Under a header, the columns go by their names, and the family or the sex may be left out."""
    positions = [_position(header, role) for role in _LABELS]
    if positions[_PERSON] is None:
        raise ProbError(f"the header of {sheet.path.name} names no column of people", "call it IID")
    others = [at for at in range(len(header)) if at not in positions]
    if positions[_PHENOTYPE] is None and others:
        hint = f"if it is {header[others[0]]}, call it phenotype; if there is none, remove the other columns"
        raise ProbError(f"the header of {sheet.path.name} names no phenotype", hint)
    positions += others
    return [(line, tuple("" if at is None else cell_at(cells, at) for at in positions)) for line, cells in rows]


def _is_post_makeped(rows: list[Row]) -> bool:
    """There the fifth column is not the sex: it is 0, or else one of the person's children."""
    if any(len(cells) <= _PROBAND for _, cells in rows):
        return False
    if all("Ped:" in " ".join(cells) for _, cells in rows):
        return True
    parents = {(cells[_FAMILY], cells[_PERSON]): cells[_FATHER : _MOTHER + 1] for _, cells in rows}
    with_child = [cells for _, cells in rows if cells[_FIRST_CHILD] != "0"]
    return bool(with_child) and all(
        cells[_PERSON] in parents.get((cells[_FAMILY], cells[_FIRST_CHILD]), ()) for cells in with_child
    )


def _before_makeped(sheet: Sheet, row: Row) -> Row:
    line, cells = row
    if cells[_PROBAND] not in ("0", "1"):
        message = f"MAKEPED broke a loop by listing person {cells[_PERSON]} as two people"
        raise sheet.error(line, message, "give the file from before MAKEPED: loops need no breaking here")
    loci = " ".join(cells[_PROBAND + 1 :]).partition("Ped:")[0].split()
    return line, (*cells[:_FIRST_CHILD], cells[_MAKEPED_SEX], *loci)


def _refuse_allele_for_phenotype(sheet: Sheet, rows: list[Row]) -> None:
    """Alleles come in pairs, so a phenotype makes the count of columns after the sex odd.

    An even count means no phenotype, or a phenotype and one more column, such as a liability class.
    """
    line, longest = max(rows, key=lambda row: len(row[1]))
    words = " ".join(longest[_PHENOTYPE:]).split()
    count = sum(2 if re.fullmatch(r"\w+/\w+|[ACGT]{2}", word) else 1 for word in words)
    if count == 0 or count % 2 == 1:
        return
    after_sex = [tuple(" ".join(cells[_PHENOTYPE : _PHENOTYPE + 2]).lower().split()) for _, cells in rows]
    first, second = ({cell_at(cells, at) for cells in after_sex} for at in (0, 1))
    if not first <= _PHENOTYPES.keys():
        message = "the column after the sex is an allele, so this file has no affection column"
        raise sheet.error(line, message, "add one after the sex: 2 affected, 1 unaffected, 0 unknown")
    # A genotype is missing as a whole (0 0), but someone of unknown phenotype still has a liability class.
    has_classes = not first <= {"1", "2", ""} and "0" not in second and "x" not in second
    has_words = any(len(word) > 1 and word.isalpha() for word in second)
    if not (has_classes or has_words):
        raise sheet.error(
            line,
            f"with {count} columns after the sex, the first may be an allele, or an affection with a liability class",
            "if it is an allele, remove all the columns after the sex; if it is the affection, all those after it",
        )


def _refuse_zeros_and_ones(sheet: Sheet, rows: list[Row]) -> None:
    phenotypes = column(rows, _PHENOTYPE)
    if "0" in phenotypes and "1" in phenotypes and "2" not in phenotypes:
        raise sheet.error(
            rows[phenotypes.index("1")][0],
            "the phenotypes are only 0 and 1, so 1 may mean affected or unaffected",
            "write 2 for affected, 1 for unaffected and -9 for unknown",
        )


def _people(sheet: Sheet, rows: list[Row]) -> list[tuple[int, Person]]:
    members = {(cells[_FAMILY], name) for _, cells in rows for name in cells[_PERSON:_SEX] if not _is_nobody(name)}
    families_share_ids = any(count > 1 for count in Counter(name for _, name in members).values())
    listed = {cells[_PERSON] for _, cells in rows}

    def named(cells: Cells, role: int) -> str | None:
        name = cells[role]
        if name in _NOBODY or (_is_nobody(name) and name not in listed):
            return None
        return f"{cells[_FAMILY]}_{name}" if families_share_ids else name

    people = []
    for line, cells in rows:
        phenotype = cell_at(cells, _PHENOTYPE).lower().partition(" ")[0]
        if phenotype not in _PHENOTYPES:
            hint = "it is 2 (affected), 1 (unaffected), or 0 or -9 (unknown)"
            raise sheet.error(line, f"{cells[_PERSON]}'s phenotype is {phenotype}", hint)
        name = named(cells, _PERSON) or ""
        people.append((line, Person(name, named(cells, _MOTHER), named(cells, _FATHER), _PHENOTYPES[phenotype])))
    own = {person.name for _, person in people}
    unlisted = {parent: line for line, person in people for parent in person.parents if parent not in own}
    return people + [(line, Person(name, None, None, None)) for name, line in unlisted.items()]


def _is_nobody(name: str) -> bool:
    return name in _NOBODY or name.lower() in BLANKS
