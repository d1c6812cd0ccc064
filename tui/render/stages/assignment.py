"""One assignment on the people of a pedigree, the product of their factors, and the totals that it is added to."""

from collections.abc import Sequence

from probtui.core.base.words import counted
from probtui.core.document.pedigree import AssignmentStage, Member, Totals
from probtui.core.document.pedigree_layout import Spacing
from probtui.tui.render.drawing.arrange import blank_rows, centred_line, lowered
from probtui.tui.render.pedigrees.pedigree import draw_pedigree, drawn, fitted_to
from probtui.tui.render.pedigrees.person import ALLELES, POSTERIOR_LOOKS, TRAIT_MARKS, Look
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, gap, span, width

_COLUMNS = ("○○ 0 copies", "●○ 1 copy", "●● 2 copies", "■ trait", "□ no trait")
_LEGEND = "a thick box: the trait is known   ? supposed   ▲ p was just added"

# In cells.
_NUMBER_WIDTH = len("▲8.25e-05 ")
_SHORTEST_BAR, _LONGEST_BAR = 5, 18
_LONGEST_NAME = 14
_WORDY_BOX = len("●● 2 copies 0.9801")  # in less, the words are cut short
_TERSE_BOX = len("■ trait? 0.65")  # and in less again, the marks go without them

_FIXED_ROWS = 2  # the product, and the heading of the totals
_WIDEST_GAP = 2  # rows between two blocks
_SPARE_ROWS = 6  # for gaps and the legend, before any go between the rows of totals


def draw(stage: AssignmentStage, room: int, height: int) -> list[Line]:
    people = _people(stage, room, height)
    totals = _totals(stage, room, max(height - len(people) - _FIXED_ROWS, 1))
    return _spread([people, [centred_line(_product(stage, room), room)], totals], room, height)


def _people(stage: AssignmentStage, room: int, height: int) -> list[Line]:
    """The factors come first, and then as many people's totals as the height allows."""
    looks = POSTERIOR_LOOKS if stage.is_normalised else _LOOKS
    preferred = POSTERIOR_LOOKS if stage.is_normalised else _LOOKS_WITH_FACTORS
    fits = [fitted_to(stage.pedigree, look, room) for look in preferred]
    for fit in fits:
        if fit.is_within(room, height - _FIXED_ROWS - len(stage.totals)):
            return drawn(fit, room)
    for fit in sorted(fits, key=lambda fit: fit.layout.height):
        if fit.is_within(room, height - _FIXED_ROWS - 1):
            return drawn(fit, room)
    return draw_pedigree(stage.pedigree, room, height - _FIXED_ROWS - 1, looks)


def _spread(blocks: Sequence[list[Line]], room: int, height: int) -> list[Line]:
    """Spare rows go between the blocks, then to the legend, and then above."""
    spare = height - sum(map(len, blocks))
    between = min(spare // len(blocks), _WIDEST_GAP)
    if between == 0 and spare >= len(blocks) - 1:
        between = 1
    lines = list(blocks[0])
    for block in blocks[1:]:
        lines += blank_rows(between) + block
    if height - len(lines) > 1 and len(_LEGEND) <= room:
        lines += [[], centred_line([span(_LEGEND, "note")], room)]
    return lowered(lines, height)


# The people


def _factor_text(factor: float | None) -> str:
    return "set" if factor is None else f"{factor:.4g}"


def _trait_text(has_trait: bool, room: int) -> str:
    if room < _TERSE_BOX:
        return TRAIT_MARKS[has_trait]
    absent = "no trait" if room >= _WORDY_BOX else "no"
    return f"{TRAIT_MARKS[has_trait]} {'trait' if has_trait else absent}"


def _facts(member: Member, room: int) -> list[tuple[Line, str]]:
    """What is said of the gene, of the trait and of any report, each with its factor."""
    supposed = member.supposed
    copies = supposed.copies if supposed else member.copies
    has_trait = supposed.has_trait if supposed else member.has_trait
    gene: Line = [span("gene?", "dim")]
    if copies is not None:
        words = f" {counted(copies, 'copy', 'copies')}" if room >= _WORDY_BOX else ""
        gene = [span(ALLELES[copies] + words, "state" if member.copies is None else "observed")]
    trait: Line = [span("trait?", "dim")]
    if has_trait is not None:
        text = _trait_text(has_trait, room)
        trait = [span(f"{text}?", "state") if member.has_trait is None else span(text, "soft")]
    if supposed is None:
        return [(gene, ""), (trait, "")]
    facts = [(gene, _factor_text(supposed.gene_factor)), (trait, _factor_text(supposed.trait_factor))]
    if supposed.report_factor is not None:
        facts.append(([span("soft", "soft")], _factor_text(supposed.report_factor)))
    return facts


def _with_factor(label: Line, factor: str, room: int) -> Line:
    space = room - width(label) - 1
    return [*label, gap(1), span(fitted(factor.rjust(space), space), "answer")] if space > 0 else label


def _stacked(member: Member, room: int) -> list[Line]:
    return [_with_factor(label, factor, room) for label, factor in _facts(member, room)]


def _in_a_row(member: Member, room: int) -> list[Line]:
    (gene, gene_factor), (trait, trait_factor), *reports = _facts(member, room // 2)
    first = _with_factor(gene, gene_factor, room // 2)
    line = [*first, gap(2), *_with_factor(trait, trait_factor, room - width(first) - 2)]
    return [line, *(_with_factor(label, factor, room) for label, factor in reports)]


def _marks_alone(member: Member, room: int) -> list[Line]:
    if member.supposed is None:
        return [[]]
    (gene, _), (trait, _), *_ = _facts(member, room)
    return [[*gene, gap(1), *trait]]


_LOOKS_WITH_FACTORS = [
    Look(Spacing(26, 4, 9, 4, 2), 32, _stacked),
    Look(Spacing(24, 4, 7, 3, 1), 28, _stacked),
    Look(Spacing(22, 4, 5, 2), 24, _stacked),
    Look(Spacing(18, 4, 3, 1), 18, _stacked),
    Look(Spacing(14, 4, 3, 1), 14, _stacked),
    Look(Spacing(22, 3, 3, 1), 22, _in_a_row),
]
_LOOKS = [*_LOOKS_WITH_FACTORS, Look(Spacing(9, 3, 3, 1), 12, _marks_alone), *POSTERIOR_LOOKS[-2:]]


def _product(stage: AssignmentStage, room: int) -> Line:
    """Every factor, person by person, if they fit."""
    if stage.joint is None:
        return []
    groups = {name: member.supposed.factors for name, member in stage.pedigree.members.items() if member.supposed}
    result = [span(" = ", "operator"), span(f"{stage.joint:.6g}", "good")]
    written: Line = []
    for name, factors in groups.items():
        if factors:
            role = "path" if name == stage.pedigree.selected else "plain"
            written += [span(" × ", "dim"), span("·".join(map(_factor_text, factors)), role)]
    line = [span("p = ", "answer"), *(written[1:] or [span("1")]), *result]
    if width(line) <= room:
        return line
    return [line[0], span(f"the product of everyone's {sum(map(len, groups.values()))} factors"), *result]


# The totals


def _totals(stage: AssignmentStage, room: int, rows: int) -> list[Line]:
    """Where not everyone fits, the selected person does."""
    names = list(stage.totals)
    heading = stage.heading
    if len(names) > rows:
        start = min(names.index(stage.pedigree.centre), len(names) - rows)
        heading = f"Totals, {rows} of {len(names)}"
        names = names[start : start + rows]
    label_width = max(len(heading), min(max(map(cleaned_width, stage.totals)), _LONGEST_NAME)) + 2
    columns = min((room - label_width) // (_SHORTEST_BAR + _NUMBER_WIDTH), len(_COLUMNS)) or 1
    length = min((room - label_width) // columns - _NUMBER_WIDTH, _LONGEST_BAR)

    headings = [span(fitted(column, length + _NUMBER_WIDTH), "state") for column in _COLUMNS[:columns]]
    lines = [[span(fitted(heading, label_width), "heading"), *headings]]
    is_airy = rows >= len(names) * 2 + _SPARE_ROWS
    for name in names:
        line = [span(fitted(name, label_width - 1), "title" if name == stage.pedigree.selected else "name"), gap(1)]
        for place in range(columns):
            line += _total(stage, stage.totals[name], place, length)
        lines += [[], line] if is_airy else [line]
    return [centred_line(line, room) for line in lines]


def _total(stage: AssignmentStage, totals: Totals, place: int, length: int) -> Line:
    """A bar, of which the part just added has its own colour, and then the number."""
    value = totals.values[place]
    whole = bar(value / stage.full_bar, length)
    number = f"{value:.4f}" if stage.is_normalised else f"{value:.3g}"
    if place not in totals.increased or stage.joint is None:
        return [whole, span(f" {number}".ljust(_NUMBER_WIDTH), "plain" if value else "dim")]
    old_cells = round((value - stage.joint) / stage.full_bar * length)
    grown = [span(whole.text[:old_cells], "bar"), span(whole.text[old_cells:], "gain")]
    return [*grown, span(f"▲{number}".ljust(_NUMBER_WIDTH), "good")]
