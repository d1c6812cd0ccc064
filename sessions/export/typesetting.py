"""What is written for a terminal, made fit for paper: formulas are typeset, and hints at commands go."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from probtui.core.base.expression import Expression, Ratio
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.hints import Hinted
from probtui.core.document.step import Claim, Outline

_FRACTION = r"([-+]?[0-9]{1,20})/([0-9]{1,20})"  # a longer one has to break across lines


def stacked(number: str) -> Cell:
    fraction = re.fullmatch(_FRACTION, number)
    return Ratio(int(fraction[1]), int(fraction[2])) if fraction else number


def typeset(claim: Claim, formulas: Mapping[str, Expression]) -> Claim:
    """A line or a table of an answer. `formulas` has its values that are no numbers, by their text.

    A fraction stays as it is, so that it can be searched for and copied.
    """
    if isinstance(claim, Grid):
        return claim._replace(rows=[[_typeset_cell(cell, formulas) for cell in row] for row in claim.rows])
    if not (isinstance(claim, Marked) and claim.role == "answer" and isinstance(claim.content, str)):
        return claim
    title, _, value = claim.content.rpartition("= ")
    if value in formulas:
        return Marked(Sentence([Marked(f"{title}= ", "lit"), formulas[value]]), "answer")
    return claim


def _typeset_cell(cell: Cell, formulas: Mapping[str, Expression]) -> Cell:
    if isinstance(cell, Marked) and cell.role == "exact" and isinstance(cell.content, str):
        return cell._replace(content=formulas.get(cell.content, cell.content))
    return cell


def claims_without_hints(claims: Sequence[Claim]) -> list[Claim]:
    kept: list[Claim] = []
    for claim in claims:
        text = claim.content if isinstance(claim, Marked) else claim
        if not isinstance(text, Hinted):
            kept.append(claim)
        elif text.fact:
            kept.append(claim._replace(content=text.fact) if isinstance(claim, Marked) else text.fact)
    return kept


def steps_without_hints(nodes: Sequence[Outline]) -> list[Outline]:
    """A step that is only a hint goes whole."""
    kept = []
    for node in nodes:
        claims, children = claims_without_hints(node.step.claims), steps_without_hints(node.children)
        if claims or children or not node.step.claims:
            kept.append(Outline(replace(node.step, claims=claims), children, node.cut))
    return kept
