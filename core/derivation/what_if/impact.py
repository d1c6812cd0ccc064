"""The impact of each observation, as bars to the left and right of zero."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from probtui.core.analysis.impact import Impact, Impacts, query_without
from probtui.core.base.expression import Meaning, Term, concluding, equation, minus
from probtui.core.base.numbers import as_float, is_formula
from probtui.core.base.words import counted
from probtui.core.derivation.board import names_of
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.changes import full_scale, plain_cell, signed_cell
from probtui.core.document.figures import Bar, Cell, Grid, Marked
from probtui.core.document.hints import hinted
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell, single_value
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.query import Query

Asker = Callable[[Query], Numbers]
_Case = Callable[[], Query]  # made only when it is needed, as the evidence may be very long

_MOST_SHOWN = 15  # observations, unless top= says otherwise; they fit a small screen
_MOST_WRITTEN = 4  # conditions; more are called e
_MOST_OPENED = 3  # with more observations, the working of each query waits for `steps all`


def impact_answer(found: Impacts, ask: Asker, digits: int, top: int | None) -> Numbers:
    """`ask` answers one query, with its working."""
    query, kept = found.query, found.impacts[:top]
    shown = kept[: top or _MOST_SHOWN]
    rows = [
        Row((impact.finding.subject, *row.key), change)
        for impact in kept
        for row, change in zip(found.now, impact.changes)
    ]
    notes = ["An impact is the answer now, less the answer without that observation."]
    if len(shown) < len(found.impacts):
        largest = f"The largest {len(shown):,} of {counted(len(found.impacts), 'impact')}"
        notes.append(hinted(largest, "top= gives more"))
    notes += [f"Without {finding} there is no answer: {reason}." for finding, reason in found.unanswered]
    heading = str(query) if query.columns else f"{query} {single_value(found.now[0].value, digits)}"
    return Numbers(
        title=f"impact {query}",
        columns=["observation", *names_of(query.columns)],
        rows=rows,
        display=Display(bars=False, in_figures=True),
        gist="all" if query.columns else "best",
        figures=[Marked(heading, "answer"), *([_grid(found, shown, digits)] if shown else [])],
        notes=notes,
        working=Working(lambda: _steps(found, kept, ask)),
        fields={"notes": notes},
    )


def _grid(found: Impacts, shown: Sequence[Impact], digits: int) -> Grid:
    has_states = bool(found.query.columns)
    scale = full_scale(as_float(change) for impact in shown for change in impact.changes if not is_formula(change))
    rows: list[list[Cell]] = []
    for impact in shown:
        label = str(impact.finding)
        for now, without, change in zip(found.now, impact.without, impact.changes):
            state = [", ".join(now.key), plain_cell(now.value, digits)] if has_states else []
            bar: Cell = "" if is_formula(change) else Bar(as_float(change) / scale, opposite=0)
            size = Marked(signed_cell(change, digits) or exact_cell(change), "answer")
            exact = Marked("" if is_formula(change) else exact_cell(change), "exact")
            rows.append([label, *state, plain_cell(without, digits), bar, size, exact])
            label = ""  # it stands only beside the first state
    state_header = [", ".join(names_of(found.query.columns)), "now"] if has_states else []
    return Grid(["observation", *state_header, "without", "", "impact", ""], rows)


def _steps(found: Impacts, impacts: Sequence[Impact], ask: Asker) -> list[Step]:
    query, asked = found.query, cache(ask)
    is_short = len(found.impacts) <= _MOST_WRITTEN
    opens_at = Detail.KEY if len(found.impacts) <= _MOST_OPENED else Detail.ALL

    def working(case: _Case) -> Sequence[Step]:
        derivation = asked(case()).working
        return derivation.steps if derivation else ()

    def symbol(case: _Case, place: int, short_name: str) -> Term:
        states = [f"{variable.name}={state}" for variable, state in zip(query.columns, found.now[place].key)]
        events = [written(query.own_part.events)] if query.own_part.events else []
        given = case().given_text if is_short else short_name
        meaning = Meaning((), lambda _: asked(case()).rows[place].value)
        return Term("P", (*states, *events), (given,) if given else (), meaning)

    def each() -> Iterator[Step]:
        now = [symbol(lambda: query, place, "e") for place in range(len(found.now))]
        claims: list[Claim] = [equation(term, row.value) for term, row in zip(now, found.now)]
        yield Step("With everything", claims, partial(working, lambda: query), opens_at)
        for impact in impacts:
            case, claims = cache(partial(query_without, query, impact.finding)), []
            for place, (row, without, change) in enumerate(zip(found.now, impact.without, impact.changes)):
                in_symbols = minus(now[place], symbol(case, place, f"e but {impact.finding.subject}"))
                claims.append(concluding(equation(in_symbols, minus(row.value, without), change)))
            yield Step(f"Without {impact.finding}", claims, partial(working, case), opens_at)

    return [Step("Impact", ["Leave out each observation in turn, and subtract."], each, Detail.KEY)]
